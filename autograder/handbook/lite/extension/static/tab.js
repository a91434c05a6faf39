// What this browser tab needs before it may open the student's files.
import { tell } from "./bar.js";

/** Python reads files and asks questions through JupyterLite's service worker, which a forced reload bypasses. */
export async function usesServiceWorker() {
  const workers = navigator.serviceWorker;
  if (!workers) return false;
  const bypassed = !workers.controller && (await workers.getRegistration())?.active?.state === "activated";
  if (bypassed && !workers.controller && !sessionStorage.highcardReloaded) {
    sessionStorage.highcardReloaded = "yes";
    location.reload();
    await new Promise(() => {});
  }
  delete sessionStorage.highcardReloaded;
  return true;
}

/** An older tab saves and leaves. Otherwise it could later save its stale notebooks over the work done here. */
export async function becomeOnlyTab(site, save) {
  const name = `highcard ${site}`;
  const tabs = new BroadcastChannel(name);
  tabs.onmessage = async () => {
    await save();
    addEventListener("beforeunload", (event) => event.stopImmediatePropagation(), { capture: true }); // ask nothing
    location.replace(new URL("elsewhere.html", import.meta.url));
  };
  tabs.postMessage("leave");
  const slow = setTimeout(tell, 5000, "Your notebooks are open in another tab. Close that one to carry on here.");
  await new Promise((granted) => navigator.locks.request(name, () => new Promise(() => granted())));
  clearTimeout(slow);
}
