// Keeps what the user has just opened in the diagram in view.

export function followSelection(canvas: Element): void {
  const used = canvas.querySelector(".node:focus-within") ?? canvas.querySelector(".node:has([aria-current])");
  const firstChild = used?.nextElementSibling?.querySelector("li:not(:has(ul)) > .node");
  // The box itself comes last, so that it wins when both do not fit.
  for (const node of [firstChild, used]) node?.scrollIntoView({ block: "nearest", inline: "nearest" });
}
