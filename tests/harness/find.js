// The body of a WebDriver script: the visible elements with a role, a name or a text.
const [root, { role, name, text, exact }] = arguments;

const IMPLICIT = {
  button: "button",
  cell: "td",
  columnheader: "th",
  heading: "h1, h2, h3, h4",
  link: "a[href]",
  list: "ul, ol",
  listitem: "li",
  main: "main",
  complementary: "aside",
  navigation: "nav",
  form: "form",
  group: "fieldset",
  region: "section",
  row: "tr",
  table: "table",
  textbox: "input, textarea",
};

const tidy = (words) => (words ?? "").replace(/\s+/g, " ").trim();
const fits = (words, wanted) => (exact ? tidy(words) === wanted : tidy(words).includes(wanted));
const textOf = (element) => element?.innerText ?? element?.textContent;

function labelOf(element) {
  const ids = element.getAttribute("aria-labelledby")?.split(" ") ?? [];
  return (
    ids.map((id) => textOf(document.getElementById(id))).join(" ") ||
    element.getAttribute("aria-label") ||
    [...(element.labels ?? [])].map(textOf).join(" ")
  );
}

const nameOf = (element) => labelOf(element) || (role ? textOf(element) : "");

const implicit = IMPLICIT[role] ? `, :is(${IMPLICIT[role]}):not([role])` : "";
const found = [...(root ?? document.body).querySelectorAll(role ? `[role="${role}"]${implicit}` : "*")]
  .filter((element) => element.getClientRects().length && !element.closest('[aria-hidden="true"]'))
  .filter((element) => name === null || fits(nameOf(element), name))
  .filter((element) => text === null || fits(textOf(element), text));

// Text also matches every ancestor, so keep the innermost. A whole name beats a part of one.
const whole = (element) => Number(tidy(nameOf(element)) === name);
return found
  .filter((element) => role || !found.some((other) => other !== element && element.contains(other)))
  .sort((a, b) => whole(b) - whole(a));
