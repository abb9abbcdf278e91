// The page's side of the service worker: installs it, and finds out when a newer version of the site is ready.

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
  const found = (registration = await navigator.serviceWorker.register("service-worker.js"));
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

export function upgrade(): void {
  const waiting = registration?.waiting;
  if (waiting) {
    waiting.addEventListener("statechange", () => {
      if (waiting.state === "activated") location.reload();
    });
    waiting.postMessage("take over");
  } else {
    // Another tab has already accepted it.
    location.reload();
  }
}
