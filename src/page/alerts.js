// Alerts a player to their turn: by a sound, and by a notification if they have asked for one.

/** @import {Settings} from "./types.js" */

/** No page is in this scope, so a visit does not make the browser fetch the worker again. */
const WORKER_SCOPE = "notifications/";

/** @type {AudioContext | undefined} */
let audio;

/** Browsers allow sound only from an audio context that was started during a tap. */
export function allowSound() {
  audio ??= new AudioContext();
  if (audio.state !== "running") audio.resume().catch(() => {});
}

function chime() {
  if (audio?.state !== "running") return;
  const [tone, volume, now] = [audio.createOscillator(), audio.createGain(), audio.currentTime];
  tone.frequency.setValueAtTime(660, now).setValueAtTime(880, now + 0.1);
  volume.gain.setValueAtTime(0.15, now).exponentialRampToValueAtTime(0.001, now + 0.4);
  tone.connect(volume).connect(audio.destination);
  tone.start(now);
  tone.stop(now + 0.4);
}

/** Plain HTTP has no notifications, and iOS has them only for a page on the home screen. */
export function notificationPermission() {
  return navigator.serviceWorker && window.Notification ? Notification.permission : "unavailable";
}

/** Returns whether notifications now work. Android shows them only through a service worker. */
export async function enableNotifications() {
  if ((await Notification.requestPermission()) !== "granted") return false;
  // The content security policy takes no plain string as a script's address.
  const trusted = Reflect.get(window, "trustedTypes");
  const policy = trusted?.createPolicy("worker", { createScriptURL: () => "worker.js" });
  const url = policy?.createScriptURL("") ?? "worker.js";
  return navigator.serviceWorker.register(url, { scope: WORKER_SCOPE }).then(
    () => true,
    () => false,
  );
}

/**
 * @param {string} text
 * @param {Settings} settings
 */
export async function alertPlayer(text, { sound, notify }) {
  if (sound) chime();
  const isLooking = !document.hidden && document.hasFocus();
  if (!notify || isLooking || notificationPermission() !== "granted") return;
  const registration = await navigator.serviceWorker.getRegistration(WORKER_SCOPE);
  registration?.active?.postMessage({ text, url: location.href });
}
