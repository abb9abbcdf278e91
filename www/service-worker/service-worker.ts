// Serves one version of the site from its cache, with or without a network.
//
// A new version is cached whole before it is offered, and takes over only when the user accepts it or closes every
// tab. Each version's files have a folder of their own, so a page can never be given a file of another version.

declare const self: ServiceWorkerGlobalScope;
/** Written by `scripts/site/seal.js`: this version's folder, its files, and the folder that is cached on first use. */
declare const SITE: { app: string; files: string[]; onDemand: string };

const { scope } = self.registration;
/** Caches belong to the origin, which other sites and other copies of this one may share. */
const PREFIX = `xmlproof ${scope} `;
const APP_CACHE = PREFIX + SITE.app;
const ON_DEMAND_CACHE = PREFIX + SITE.onDemand;

async function install(): Promise<void> {
  // Not every host answers for the folder itself.
  const page = await fetch(`${scope}index.html`, { cache: "no-cache" });
  const html = await page.text();
  if (!html.includes(SITE.app)) throw new Error("the site is being deployed");
  const cache = await caches.open(APP_CACHE);
  await cache.addAll(SITE.files.map((file) => new Request(file, { cache: "no-cache" })));
  // A navigation refuses a response that came by a redirect, and a copy no longer says so.
  await cache.put(scope, new Response(html, { headers: page.headers }));
}

/** Deletes the other versions, unless a tab may still need one. Any tab but the one that has just started may. */
async function tidy(): Promise<void> {
  const ours = (await caches.keys()).filter((name) => name.startsWith(PREFIX));
  const tabs = (await self.clients.matchAll({ includeUncontrolled: true })).filter(({ url }) => url.startsWith(scope));
  if (tabs.length > 1 || self.registration.installing || self.registration.waiting) return;
  await Promise.all(ours.filter((name) => name !== APP_CACHE && name !== ON_DEMAND_CACHE).map((name) => caches.delete(name)));
}

async function fromCache(url: string): Promise<Response | undefined> {
  // A tab of an older version asks for files that only its own cache has.
  return (await caches.match(url, { cacheName: APP_CACHE })) ?? caches.match(url);
}

async function respond(event: FetchEvent): Promise<Response> {
  const { request } = event;
  const { origin, pathname } = new URL(request.url);
  const url = origin + pathname.replace(/\/index\.html$/, "/");
  const cached = await fromCache(url).catch(() => undefined);
  if (cached) return cached;

  const response = await fetch(request);
  // Some hosts answer with their front page for a file that they lack.
  const isFile = response.ok && !response.headers.get("Content-Type")?.includes("html");
  if (isFile && url.startsWith(`${scope}${SITE.onDemand}/`)) {
    const copy = response.clone();
    event.waitUntil(caches.open(ON_DEMAND_CACHE).then((cache) => cache.put(url, copy)));
  }
  return response;
}

self.addEventListener("install", (event) => {
  event.waitUntil(install());
});

self.addEventListener("activate", (event) => {
  event.waitUntil(self.clients.claim());
});

self.addEventListener("message", (event) => {
  const message = event.data as "take over" | { started: string };
  if (message === "take over") event.waitUntil(self.skipWaiting());
  else if (message.started.includes(SITE.app)) event.waitUntil(tidy());
});

self.addEventListener("fetch", (event) => {
  if (event.request.method === "GET" && event.request.url.startsWith(scope)) event.respondWith(respond(event));
});

export {};
