package differential

import (
	"fmt"
	"go/format"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A program is a function with its helpers.
type program struct {
	id           int
	pattern      template
	variant      int      // with the seed and the pattern it decides the program; 0 is the plain one
	surroundings []string // the names of the awkward fillers
	pkg          string
	files        map[string]string // by name
	concurrent   bool
}

func (p *program) mainFile() string { return fmt.Sprintf("p%d.go", p.id) }

// awkwardness is the chance that a hole gets an awkward filler. With more, few programs get a fix.
const awkwardness = 0.35

var (
	choice     = regexp.MustCompile(`\$<((?:[^>$]|\$[^<>])*\$?)>`) // with none inside
	hole       = regexp.MustCompile(`\$(keep|use) (.*)|\$([a-z]+)`)
	section    = regexp.MustCompile(`(?m)^==(.*)$`)
	identifier = regexp.MustCompile(`\w+`)
	qualifier  = regexp.MustCompile(`\b(\w+)\.[A-Z]`)
	definition = regexp.MustCompile(`var ([\w@]+)|([\w@]+) :=`)
	keptLocal  = regexp.MustCompile(`\$(?:keep|use) (\w+)$`)
	input      = regexp.MustCompile(`\$|\b(in|s|name|b|n|i|ints|words|counts|records)\b`)
	goroutine  = regexp.MustCompile(`\bgo |\.Go\(`)

	importPaths = strings.Fields(`text/template net/url bufio bytes cmp crypto/md5 crypto/sha256 encoding/base64 encoding/binary encoding/hex
		errors fmt io maps math net net/textproto reflect regexp runtime slices sort strconv strings sync time unicode unicode/utf8 programs/world`)

	// neededNames are those that a fix may want to use or to declare.
	neededNames = strings.Fields(`bytes cmp hex maps slices strconv strings utf8 append cap clear copy make max min
		buf builder sb sum digest idx items j k f@RE f@Replacer f@Table`)
)

// A generator makes one program.
type generator struct {
	grammar
	*program
	random   *rand.Rand
	decls    map[string][]string // by build constraint
	declared map[string]bool     // the templates whose declarations are in decls
	locals   []string            // that the pattern declares
	tail     string              // what $head left of the pattern
}

// generate returns a variant of a pattern. The id shows only in its names.
func (g grammar) generate(seed uint64, pattern template, variant, id int) *program {
	p := &program{id: id, pattern: pattern, variant: variant, pkg: "shared", files: map[string]string{}}
	stream := uint64(crc32.ChecksumIEEE([]byte(pattern.name)))<<32 | uint64(variant)
	gen := generator{
		grammar: g, program: p, random: rand.New(rand.NewPCG(seed, stream)),
		decls: map[string][]string{}, declared: map[string]bool{},
	}
	header := gen.expand("$header")
	function := gen.expand("$function")
	gen.decls[""] = slices.Insert(gen.decls[""], 0, function)
	gen.writeFiles(header)
	return p
}

// expand fills the holes of text, and of what fills them.
func (g *generator) expand(text string) string {
	return hole.ReplaceAllStringFunc(text, func(match string) string {
		m := hole.FindStringSubmatch(match)
		switch name, operand := m[1]+m[3], m[2]; name {
		case "pattern":
			return g.expand(strings.Join(g.interleave(g.patternLines()), "\n"))
		case "head":
			lines := g.patternLines()
			first := firstUseOfInput(lines)
			g.tail = strings.Join(g.interleave(lines[first:]), "\n")
			return strings.Join(lines[:first], "\n")
		case "tail":
			return g.expand(g.tail)
		case "padding":
			return strings.Repeat("0, ", 5000) // from 5,000 nodes on, the compiler inlines little
		case "taken", "locals":
			return match // known when all else is written
		default:
			return g.expand(strings.ReplaceAll(g.fill(name), "$it", operand))
		}
	})
}

// fill returns the code of a filler for the hole.
func (g *generator) fill(hole string) string {
	fillers := g.fillers[hole]
	if len(fillers) == 0 {
		panic(fmt.Sprintf("%s: no filler for $%s", g.pattern.name, hole))
	}
	filler := fillers[0]
	alwaysAwkward := filler.name != hole // a plain filler has no description
	earlier := slices.IndexFunc(fillers, func(f template) bool { return slices.Contains(g.surroundings, f.name) })
	switch {
	case earlier >= 0 && !strings.Contains(fillers[earlier].text, "$") && g.chance(0.5):
		filler = fillers[earlier] // two of a kind may interfere with each other
	case alwaysAwkward:
		filler = fillers[g.random.IntN(len(fillers))]
	case len(fillers) > 1 && g.chance(awkwardness):
		filler = fillers[1+g.random.IntN(len(fillers)-1)]
	}
	if filler.name != hole && !slices.Contains(g.surroundings, filler.name) {
		g.surroundings = append(g.surroundings, filler.name)
	}
	return g.instantiate(filler)
}

func (g *generator) chance(p float64) bool { return g.variant > 0 && !*timed && g.random.Float64() < p }

// instantiate adds a template's declarations to the program, and returns its code with the choices made.
func (g *generator) instantiate(t template) string {
	parts := section.Split(t.text, -1)
	if !g.declared[t.name] {
		g.declared[t.name] = true
		for i, m := range section.FindAllStringSubmatch(t.text, -1) {
			constraint, decl := strings.TrimSpace(m[1]), g.expand(g.choose(parts[i+1]))
			g.decls[constraint] = append(g.decls[constraint], decl)
		}
	}
	return g.choose(strings.TrimSpace(parts[0]))
}

func (g *generator) choose(text string) string {
	for choice.MatchString(text) {
		text = choice.ReplaceAllStringFunc(text, func(match string) string {
			options := strings.Split(choice.FindStringSubmatch(match)[1], "|")
			if g.variant == 0 {
				return options[0]
			}
			return options[g.random.IntN(len(options))]
		})
	}
	return text
}

func (g *generator) patternLines() []string {
	code := g.instantiate(g.pattern)
	for _, m := range definition.FindAllStringSubmatch(code, -1) {
		if name := m[1] + m[2]; name != "_" && name != "err" && !input.MatchString(name) && !slices.Contains(g.locals, name) {
			g.locals = append(g.locals, name)
		}
	}
	return strings.Split(code, "\n")
}

// firstUseOfInput returns the line that starts the first outermost statement that may read the input.
func firstUseOfInput(lines []string) int {
	i := max(slices.IndexFunc(lines, input.MatchString), 0)
	for strings.IndexAny(lines[i], "\t}") == 0 {
		i--
	}
	return i
}

// interleave puts statements between the lines of a pattern. Their $local is the pattern's result,
// once that is declared.
func (g *generator) interleave(lines []string) (all []string) {
	result := keptLocal.FindStringSubmatch(lines[len(lines)-1])
	local, mayJump := "n", false
	for _, line := range lines {
		if !strings.HasPrefix(strings.TrimSpace(line), "case ") && g.chance(0.6/float64(len(lines))) {
			hole := "statement"
			if mayJump && g.chance(0.3) {
				hole = "jump"
			}
			all = append(all, strings.ReplaceAll(g.fill(hole), "$local", local))
		}
		all = append(all, line)
		if strings.HasPrefix(line, "\t") {
			continue
		}
		// What a jump skips in a map is a matter of chance.
		mayJump = strings.HasPrefix(line, "for ") && !strings.Contains(line, "$counts")
		if m := definition.FindStringSubmatch(line); m != nil && result != nil && m[1]+m[2] == result[1] {
			local = result[1]
		}
	}
	return all
}

// writeFiles makes a file of the declarations for each build constraint.
func (g *generator) writeFiles(header string) {
	all := strings.Join(slices.Concat(slices.Collect(maps.Values(g.decls))...), "\n")
	mentioned := identifier.FindAllString(all, -1)
	taken := slices.DeleteFunc(slices.Clone(neededNames), func(name string) bool {
		return slices.Contains(mentioned, name) || g.chance(0.3)
	})
	names := strings.NewReplacer(
		"$taken", strings.Join(append(taken, "taken"), ", "),
		"$locals", strings.Join(append(g.locals, "local"), ", "))
	g.concurrent = goroutine.MatchString(all)

	for i, constraint := range slices.Sorted(maps.Keys(g.decls)) {
		code := strings.Join(g.decls[constraint], "\n\n")
		if constraint != "" && strings.Contains(code, "$taken") {
			g.pkg = fmt.Sprint("alone", g.id) // other programs need those names
		}
		switch code = strings.ReplaceAll(names.Replace(code), "@", strconv.Itoa(g.id)); constraint {
		case "":
			g.files[g.mainFile()] = source(header, code)
		case "test":
			g.files[fmt.Sprintf("p%d_test.go", g.id)] = source("", code)
		default:
			g.files[fmt.Sprintf("p%d_%d.go", g.id, i)] = source("//go:build "+constraint, code)
		}
	}
}

// source returns a file of code with the imports that it needs.
func source(header, code string) string {
	used := map[string]bool{}
	for _, m := range qualifier.FindAllStringSubmatch(code, -1) {
		used[m[1]] = true
	}
	var imports string
	for _, importPath := range importPaths {
		if used[path.Base(importPath)] {
			imports += strconv.Quote(importPath) + "\n"
		}
	}
	if imports != "" {
		imports = "import (\n" + imports + ")\n\n"
	}
	text := header + "\n\npackage p\n\n" + imports + code
	formatted, err := format.Source([]byte(text))
	if err != nil {
		panic(fmt.Sprintf("%v in\n%s", err, text))
	}
	return string(formatted)
}
