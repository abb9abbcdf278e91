// Keeps the keyboard's place when the element that has the focus is removed or disabled.

const CONTROLS = "button:enabled, select:enabled, input:enabled:not([hidden]), [tabindex='0']";

/** The elements around the focus, innermost first, each with the index of the child that leads to it. */
let trail: [parent: Element, index: number][] = [];
let focused: Element | undefined;

function remember(): void {
  focused = document.activeElement ?? undefined;
  trail = [];
  for (let child = focused; child?.parentElement; child = child.parentElement) {
    trail.push([child.parentElement, [...child.parentElement.children].indexOf(child)]);
  }
}

/** Focuses the first control in `element` that takes the focus. */
function enter(element: Element | undefined): boolean {
  const controls = element?.matches(CONTROLS) ? [element] : [...(element?.querySelectorAll(CONTROLS) ?? [])];
  return controls.some((control) => {
    (control as HTMLElement).focus({ preventScroll: true });
    return document.activeElement === control;
  });
}

function recover(): void {
  const isGone = focused && (!focused.isConnected || focused.matches(":disabled"));
  if (!isGone || (document.activeElement !== document.body && document.activeElement !== focused)) return;
  // What has taken its place comes first, such as the next row of a list; then what is before it, then anything nearby.
  trail.some(([parent, index]) => parent.isConnected && [parent.children[index], parent.children[index - 1], parent].some(enter));
}

export function keepFocus(): void {
  addEventListener("focusin", remember);
  // The page may be about to place the focus itself.
  const soon = () => {
    if (focused && (!focused.isConnected || focused.matches(":disabled"))) setTimeout(recover);
  };
  new MutationObserver(soon).observe(document.body, { subtree: true, childList: true, attributeFilter: ["disabled"] });
}
