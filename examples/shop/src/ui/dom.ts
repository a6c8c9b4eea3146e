export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Fill `element` now, and again after every change. */
export function live(
  element: HTMLElement,
  subscribe: (listener: () => void) => unknown,
  render: () => Node[],
): HTMLElement {
  const update = () => element.replaceChildren(...render());
  subscribe(update);
  update();
  return element;
}

export function panel(id: string, title: string, ...children: Node[]): HTMLElement {
  return el('section', { id, className: 'panel' }, el('h2', {}, title), ...children);
}

export function row(label: string, ...rest: (Node | string)[]): HTMLElement {
  return el('li', {}, el('span', {}, label), ...rest);
}

export function money(cents: number): string {
  return `$${(cents / 100).toFixed(2)}`;
}
