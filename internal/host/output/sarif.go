package output

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/findings/baseline"
	"github.com/perflint/perflint/internal/findings/finding"
)

// The types below spell the part of SARIF 2.1.0 that we write.

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver sarifDriver `json:"driver"`
	} `json:"tool"`
	Invocations []sarifInvocation        `json:"invocations"`
	Bases       map[string]sarifArtifact `json:"originalUriBaseIds"`
	ColumnKind  string                   `json:"columnKind"`
	Results     []sarifResult            `json:"results"`
}

type sarifDriver struct {
	Name    string      `json:"name"`
	Version string      `json:"version,omitempty"`
	URI     string      `json:"informationUri"`
	Rules   []sarifRule `json:"rules"`
}

type sarifRule struct {
	ID         finding.Rule        `json:"id"`
	Short      sarifText           `json:"shortDescription"`
	Full       sarifText           `json:"fullDescription"`
	Help       sarifText           `json:"help"`
	HelpURI    string              `json:"helpUri,omitempty"`
	Properties map[string][]string `json:"properties"`
}

type sarifInvocation struct {
	Successful    bool                `json:"executionSuccessful"`
	Notifications []sarifNotification `json:"toolExecutionNotifications,omitempty"`
}

type sarifNotification struct {
	Level   string    `json:"level"`
	Message sarifText `json:"message"`
}

type sarifResult struct {
	RuleID       finding.Rule      `json:"ruleId"`
	RuleIndex    int               `json:"ruleIndex"`
	Level        string            `json:"level"`
	Message      sarifText         `json:"message"`
	Locations    []sarifLocation   `json:"locations"`
	Fingerprints map[string]string `json:"partialFingerprints"`
	Related      []sarifLocation   `json:"relatedLocations,omitempty"`
	Fixes        []sarifFix        `json:"fixes,omitempty"`
}

type sarifText struct {
	Text     string `json:"text"`
	Markdown string `json:"markdown,omitempty"`
}

type sarifLocation struct {
	ID       int           `json:"id,omitempty"`
	Physical sarifPhysical `json:"physicalLocation"`
	Message  sarifText     `json:"message,omitzero"`
}

type sarifPhysical struct {
	Artifact sarifArtifact `json:"artifactLocation"`
	Region   region        `json:"region"`
}

type sarifArtifact struct {
	URI         string    `json:"uri,omitempty"`
	Base        string    `json:"uriBaseId,omitempty"`
	Description sarifText `json:"description,omitzero"`
}

type sarifFix struct {
	Description sarifText     `json:"description"`
	Changes     []sarifChange `json:"artifactChanges"`
}

type sarifChange struct {
	Artifact     sarifArtifact      `json:"artifactLocation"`
	Replacements []sarifReplacement `json:"replacements"`
}

type sarifReplacement struct {
	Deleted  region    `json:"deletedRegion"`
	Inserted sarifText `json:"insertedContent"`
}

const sarifBase = "%SRCROOT%"

func (r *Report) writeSARIF(w io.Writer) error {
	run := sarifRun{
		Invocations: []sarifInvocation{{Successful: len(r.Errors) == 0}},
		// Without its URI, the log is the same on every machine.
		Bases:      map[string]sarifArtifact{sarifBase: {Description: sarifMessage("The root of the repository, or else the working directory.")}},
		ColumnKind: "utf16CodeUnits",
		Results:    []sarifResult{},
	}
	for _, e := range r.Errors {
		run.Invocations[0].Notifications = append(run.Invocations[0].Notifications, sarifNotification{"error", sarifMessage(e.Message)})
	}
	rules, index := r.sarifRules()
	run.Tool.Driver = sarifDriver{"perflint", r.Version, "https://github.com/perflint/perflint", rules}
	s := sarifWriter{r.repository(), map[baseline.ID]int{}}
	for _, e := range r.Entries {
		run.Results = append(run.Results, s.result(&e.Finding, index[e.Rule]))
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(sarifLog{
		"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json", "2.1.0", []sarifRun{run},
	})
}

// sarifRules describes the rules that have findings, and says where each is in the list.
func (r *Report) sarifRules() ([]sarifRule, map[finding.Rule]int) {
	rules, index := []sarifRule{}, map[finding.Rule]int{}
	for _, e := range r.Entries {
		index[e.Rule] = 0
	}
	for i, id := range slices.Sorted(maps.Keys(index)) {
		summary := sarifMessage(cmp.Or(id.Summary(), string(id)))
		rule := sarifRule{ID: id, Short: summary, Full: summary, Help: summary, Properties: map[string][]string{"tags": {"performance"}}}
		for _, check := range r.Checks {
			if check.Name == id.Check() {
				// Code hosts show help as it is, without undoing the escapes of a message.
				rule.Help, rule.HelpURI = sarifText{check.Doc, check.Doc}, check.URL
			}
		}
		rules, index[id] = append(rules, rule), i
	}
	return rules, index
}

// Braces mark placeholders in a SARIF message, and [text](target) a link, which F[T](x) is not.
var escapeMessage = strings.NewReplacer("{", "{{", "}", "}}", "](", `\](`).Replace

func sarifMessage(text string) sarifText { return sarifText{Text: escapeMessage(text)} }

type sarifWriter struct {
	repository
	seen map[baseline.ID]int
}

func (s sarifWriter) result(f *finding.Finding, ruleIndex int) sarifResult {
	id := baseline.IDOf(f)
	s.seen[id]++
	result := sarifResult{
		RuleID: f.Rule, RuleIndex: ruleIndex, Level: "warning", Message: sarifMessage(f.Message()),
		Locations:    []sarifLocation{{Physical: s.physical(f.Written())}},
		Fingerprints: map[string]string{"perflint/v1": fmt.Sprintf("%s:%d", id.Hash(), s.seen[id])},
	}
	for i, step := range writtenSteps(f) {
		result.Related = append(result.Related, sarifLocation{i + 1, s.physical(step.Span), sarifMessage(step.Message)})
	}
	if f.Fix != nil && len(f.Fix.Edits) > 0 {
		result.Fixes = []sarifFix{s.fix(f.Fix)}
	}
	return result
}

func (s sarifWriter) physical(span finding.Span) sarifPhysical {
	return sarifPhysical{s.artifact(span.File), s.region(span)}
}

func (s sarifWriter) artifact(file string) sarifArtifact {
	path, inside := s.path(file)
	if inside {
		return sarifArtifact{URI: (&url.URL{Path: path}).String(), Base: sarifBase}
	}
	return sarifArtifact{URI: (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(path, "/")}).String()}
}

func (s sarifWriter) fix(fix *finding.Fix) sarifFix {
	edits := sortedEdits(fix)
	result := sarifFix{Description: sarifMessage(fix.Message)}
	for i, edit := range edits {
		if i == 0 || edit.File != edits[i-1].File {
			result.Changes = append(result.Changes, sarifChange{Artifact: s.artifact(edit.File)})
		}
		src := s.files.get(edit.File)
		span := finding.Span{File: edit.File, Start: src.position(edit.Start), End: src.position(edit.End)}
		change := &result.Changes[len(result.Changes)-1]
		change.Replacements = append(change.Replacements, sarifReplacement{s.region(span), sarifText{Text: edit.New}})
	}
	return result
}
