// Builds and updates elements. Strings only ever become text nodes.

export const byId = (id) => document.getElementById(id);

export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.filter(Boolean));
  return node;
}

export function button(label, action, attributes = {}) {
  const node = element("button", { type: "button", ...attributes }, label);
  node.addEventListener("click", action);
  return node;
}

// Writing the same words again would make a live region repeat them.
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

const drawn = new WeakMap();

// Keeps one child per key, so that focus, selection and open entries outlast an update.
// `create(item)` gives `{ node, update }`, and `update(item)` is optional.
export function syncChildren(parent, items, keyOf, create) {
  const before = drawn.get(parent) ?? new Map();
  const after = new Map(
    items.map((item) => [keyOf(item), before.get(keyOf(item)) ?? create(item)]),
  );
  for (const [key, child] of before) if (!after.has(key)) child.node.remove();
  items.forEach((item, index) => {
    const { node, update } = after.get(keyOf(item));
    if (parent.children[index] !== node) parent.insertBefore(node, parent.children[index] ?? null);
    update?.(item);
  });
  drawn.set(parent, after);
}

// Unlike `disabled`, this leaves the focus on the button.
export function setUsable(node, usable) {
  node.setAttribute("aria-disabled", !usable);
}

document.addEventListener(
  "click",
  (click) => {
    if (!click.target.closest("[aria-disabled=true]")) return;
    click.preventDefault();
    click.stopPropagation();
  },
  { capture: true },
);

export function onSubmit(form, action) {
  form.addEventListener("submit", (submit) => {
    submit.preventDefault();
    action();
  });
}
