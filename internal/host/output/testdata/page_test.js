// Uses the page as a reader does, through its elements and keys alone.

function run(test) {
  try {
    test();
    document.body.dataset.verdict = "ok";
  } catch (error) {
    document.body.dataset.verdict = error.stack;
  }
}

const one = selector => document.querySelector(selector);
const textOf = selector => one(selector).textContent;
const press = key => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));

function expect(got, want) {
  if (want instanceof RegExp ? !want.test(got) : got !== want) throw new Error(`got ${got}, want ${want}`);
}

function type(text) {
  document.activeElement.value = text;
  document.activeElement.dispatchEvent(new Event("input"));
}

function emptyPage() {
  expect(textOf("#detail"), "Nothing to report.");
}

function fullPage() {
  // The costliest finding is shown in full.
  expect(textOf("#status"), "10000 of 10000, ranked by measured share");
  expect(textOf(".row b"), "40%");
  expect(one("#row-2 .bar > span").style.width, "50%");
  expect(textOf("#detail h2"), "<x> moves to the heap");
  expect([...document.querySelectorAll("mark.pays")].map(mark => mark.textContent).join(""), 'f("<a>",2)');
  expect(textOf("mark:not(.pays)"), "&世界");
  expect(textOf(".note"), "1stored here");
  expect(textOf(".removed .text"), "\tsink = &世界");
  expect(textOf(".added .text"), "\tsink = 世界");
  expect(textOf("#checks [title=escape]"), "escape140% of objects");

  // Text stays text, and nothing is fetched.
  for (const part of ["dl", ".lines", ".notes", ".errors"]) expect(textOf(part), /<\/script><img src=x/);
  expect(window.injected, undefined);
  expect(one("[src], [href]"), null);

  // Keys reach every finding, and only the rows near it exist.
  press("j");
  press("ArrowDown");
  expect(textOf("#detail h2"), "value n3.");
  press("End");
  expect(textOf("#detail h2"), "value n10000.");
  const last = one("#row-10000").getBoundingClientRect();
  expect(document.elementFromPoint(last.x + 20, last.bottom - 5).closest(".row").ariaSelected, "true");
  expect(document.querySelectorAll(".row").length < 200, true);
  press("Enter");
  expect(document.activeElement.id, "detail");

  // Filters combine.
  press("/");
  type("N4321.");
  expect(textOf("#detail h2"), "value n4321.");
  one("#packages [title=q0]").click();
  expect(textOf("#detail"), "No finding passes the filters.");
  type("");
  expect(textOf("#status"), /^5000 of/);
  expect(textOf("#checks [title=boxing] .count"), "5000");
  one("#clear").click();
  one("#fixable").click();
  expect(textOf("#status"), /^1 of/);

  const background = () => getComputedStyle(document.body).backgroundColor;
  const before = background();
  one("#theme").click();
  expect(background() !== before, true);
}
