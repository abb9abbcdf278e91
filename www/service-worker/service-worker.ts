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
  const page = await fetch(scope, { cache: "no-cache" });
  if (!(await page.clone().text()).includes(SITE.app)) throw new Error("the site is being deployed");
  const cache = await caches.open(APP_CACHE);
  await cache.addAll(SITE.files.map((file) => new Request(file, { cache: "no-cache" })));
  await cache.put(scope, page);
}

async function activate(): Promise<void> {
  const ours = (await caches.keys()).filter((name) => name.startsWith(PREFIX));
  const older = ours.filter((name) => name !== APP_CACHE && name !== ON_DEMAND_CACHE);
  // Tabs that are still open on the last version go on loading its files.
  const last = older.findLast((name) => name.startsWith(`${PREFIX}app-`));
  await Promise.all(older.filter((name) => name !== last).map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function respond(event: FetchEvent): Promise<Response> {
  const { request } = event;
  const { origin, pathname } = new URL(request.url);
  const url = origin + pathname.replace(/\/index\.html$/, "/");
  const cached = (await caches.match(url, { cacheName: APP_CACHE })) ?? (await caches.match(url));
  if (cached) return cached;

  const response = await fetch(request);
  if (response.ok && url.startsWith(`${scope}${SITE.onDemand}/`)) {
    const copy = response.clone();
    event.waitUntil(caches.open(ON_DEMAND_CACHE).then((cache) => cache.put(url, copy)));
  }
  return response;
}

self.addEventListener("install", (event) => {
  event.waitUntil(install());
});

self.addEventListener("activate", (event) => {
  event.waitUntil(activate());
});

self.addEventListener("message", (event) => {
  if (event.data === "take over") event.waitUntil(self.skipWaiting());
});

self.addEventListener("fetch", (event) => {
  if (event.request.method === "GET" && event.request.url.startsWith(scope)) event.respondWith(respond(event));
});

export {};
