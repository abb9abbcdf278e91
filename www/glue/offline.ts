// The page's side of the service worker: installs it, and finds out when a newer version of the site is ready.

import { engineStarted } from "./workers.ts";

let registration: ServiceWorkerRegistration | undefined;

export function newVersion(): Promise<void> {
  return new Promise((ready) => {
    // Insecure origins have no service workers. A site without a policy is being served for live reloading.
    if (!("serviceWorker" in navigator) || !document.querySelector("meta[http-equiv]")) return;
    watch(ready).catch((error: unknown) => {
      console.warn("The page will not work offline.", error);
    });
  });
}

async function watch(ready: () => void): Promise<void> {
  // Installing fetches the whole site, which must not hold up the first verdict.
  if (!navigator.serviceWorker.controller) await engineStarted;
  const found = (registration = await navigator.serviceWorker.register("service-worker.js"));
  found.active?.postMessage({ started: import.meta.url });
  const follow = (worker: ServiceWorker | null) => {
    // The first version to be installed has no predecessor, and is the one that is running.
    if (!found.active) return;
    if (worker?.state === "installed") ready();
    worker?.addEventListener("statechange", () => {
      if (worker.state === "installed") ready();
    });
  };
  follow(found.waiting ?? found.installing);
  found.addEventListener("updatefound", () => {
    follow(found.installing);
  });
  // Browsers look for a new version on navigation, which an installed app can go weeks without.
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) found.update().catch(() => undefined);
  });
}

export async function upgrade(): Promise<void> {
  // A plain reload would be served the cached version again. With one waiting, there is no need to wait for a network.
  if (!registration?.waiting) await registration?.update().catch(() => undefined);
  // There is none if the site has none, or if another tab has already accepted it.
  const newer = registration?.installing ?? registration?.waiting;
  while (newer && newer.state !== "activated" && newer.state !== "redundant") {
    if (newer.state === "installed") newer.postMessage("take over");
    await new Promise((changed) => {
      newer.addEventListener("statechange", changed, { once: true });
    });
  }
  location.reload();
}
