// Uses the page as a reader does, through its elements and keys alone.

async function run(test) {
  try {
    await test();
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

const pause = () => new Promise(resolve => setTimeout(resolve, 300));

// viewPage changes the view, and leaves its address for sharedPage.
async function viewPage() {
  one("#packages [title='m/v5/q1']").click();
  one("#heats [title=loop]").click();
  press("j");
  one("#theme").click();
  await pause();
  expect(location.hash, /^#heat=loop&package=m%2Fv5%2Fq1&at=/);
  document.body.dataset.address = location.hash;
}

// sharedPage is opened with the address and the storage that viewPage has left.
async function sharedPage() {
  expect(document.documentElement.style.colorScheme, "dark");
  expect(textOf("#status"), /^5 of 10/);
  expect(textOf("#detail h2"), "value n3.");
  expect(textOf("#fixable-count"), "0");
  expect(textOf("#packages [title='m/v5'] .name"), "m/v5");
  expect(textOf("#packages [title='m/v5/q1'] .name"), "q1");

  // Another address, as after Back, applies the filters that it shows.
  location.hash = "q=n4.";
  await pause();
  expect(one("#search").value + textOf("#status"), /^n4.1 of 10/);

  // In a narrow window the filters come first, and choosing a row shows its detail.
  const top = selector => one(selector).getBoundingClientRect().top;
  expect(top("nav") < top("#list"), true);
  one(".row").click();
  expect(top("#detail h2") < innerHeight, true);
  const place = one(".row .place");
  expect(place.scrollWidth <= place.clientWidth && /\.go:4$/.test(place.textContent), true);
}

function fullPage() {
  // The costliest finding is shown in full.
  expect(textOf("#status"), "10000 of 10000, ranked by measured share");
  expect(textOf(".row b"), "40%");
  expect(textOf(".row small"), "of objects");
  expect(textOf(".row .chip"), "hot");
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
