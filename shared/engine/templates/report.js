/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} kind
 * @param {ParentNode} within
 * @returns {T}
 */
function part(selector, kind, within = document) {
  const found = within.querySelector(selector);
  if (!(found instanceof kind)) throw new Error(`the page has no ${selector}`);
  return found;
}

const film = document.querySelector("video");
const timeline = part(".timeline", HTMLElement);
const transport = part(".transport", HTMLElement);
const slider = part("input", HTMLInputElement, transport);
const still = part(".still", HTMLImageElement);
const player = part(".player", HTMLElement);
const dialog = part("dialog", HTMLDialogElement);
const filmLength = Number(timeline.dataset.length);
let canPlay = film !== null;
/** What is left to play, the present stretch first. @type {Array<{start: number, end: number}>} */
let stretches = [];

/** @param {number} time */
function showPosition(time) {
  timeline.style.setProperty("--now", `${Math.min(100, (time / filmLength) * 100)}%`);
  slider.value = String(time);
  const seconds = (Math.floor(time * 10) % 600) / 10;
  part("output", HTMLOutputElement, transport).value = `${Math.floor(time / 60)}:${seconds.toFixed(1).padStart(4, "0")}`;
}

/** @param {number} time */
function showNearestFrame(time) {
  const frames = [...document.querySelectorAll("button[data-image]")];
  const distance = (/** @type {Element} */ frame) => Math.abs(parseFloat(frame.getAttribute("data-play") ?? "") - time);
  const image = frames.sort((a, b) => distance(a) - distance(b))[0]?.getAttribute("data-image");
  if (!image) return;
  still.src = image;
  still.hidden = false;
  showPosition(time);
}

function giveUpPlaying() {
  canPlay = false;
  if (film) film.hidden = true;
  transport.hidden = true;
  part(".unplayable", HTMLElement).hidden = false;
  showNearestFrame(0);
}

/** @param {number} time */
function moveTo(time) {
  const { top, bottom } = player.getBoundingClientRect();
  if (top < 0 || bottom > innerHeight) player.scrollIntoView({ block: "nearest" });
  if (!film || !canPlay) return showNearestFrame(time);
  // A little past the timestamp, or a player may show the frame before.
  film.currentTime = time + 0.005;
  showPosition(time);
}

/** @param {number} time */
function seek(time) {
  stretches = [];
  film?.pause();
  moveTo(time);
}

/** @param {string} list Such as `1.5-4 8-9.2`, in seconds. */
function play(list) {
  stretches = list.split(" ").map((stretch) => stretch.split("-").map(Number)).map(([start, end]) => ({ start, end }));
  moveTo(stretches[0].start);
  if (canPlay) film?.play().catch(() => {});
}

/** @param {HTMLVideoElement} video */
function keepToStretches(video) {
  if (stretches.length === 0 || video.seeking || video.currentTime < stretches[0].end) return;
  stretches.shift();
  if (stretches.length === 0) video.pause();
  else video.currentTime = stretches[0].start;
}

/**
 * The browser's own controls would cover the subtitle whenever the film is paused.
 * @param {HTMLVideoElement} video
 */
function setUpPlayer(video) {
  const button = part("button", HTMLButtonElement, transport);
  const toggle = () => (video.paused ? video.play().catch(() => {}) : video.pause());
  video.controls = false;
  transport.hidden = false;
  button.addEventListener("click", toggle);
  video.addEventListener("click", toggle);
  video.addEventListener("dblclick", () => video.requestFullscreen());
  slider.addEventListener("input", () => {
    stretches = [];
    video.currentTime = Number(slider.value);
  });
  // A seek in full screen, or by a media key, passes the page's own controls by.
  video.addEventListener("seeking", () => {
    if (Math.abs(video.currentTime - stretches[0]?.start) > 0.1) stretches = [];
  });
  for (const change of ["play", "pause"]) {
    video.addEventListener(change, () => (button.textContent = video.paused ? "▶" : "❚❚"));
  }
  video.addEventListener("timeupdate", () => {
    showPosition(video.currentTime);
    keepToStretches(video);
  });
  // A browser that lacks only the picture's codec plays the sound, and reports no error.
  const checkPicture = () => {
    if (video.error || (video.readyState > 0 && video.videoWidth === 0)) giveUpPlaying();
  };
  video.addEventListener("error", checkPicture);
  video.addEventListener("loadedmetadata", checkPicture);
  checkPicture();
}

/** @param {Element} shot */
function enlarge(shot) {
  const copy = document.createElement("span");
  copy.className = "shot";
  copy.append(...[...shot.children].map((child) => child.cloneNode()));
  part("div", HTMLElement, dialog).replaceChildren(copy);
  dialog.showModal();
}

/** @param {string} text */
function shellQuoted(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** @param {HTMLElement} panel */
function setUpCommand(panel) {
  const text = part("pre", HTMLElement, panel);
  const button = part("button", HTMLButtonElement, panel);
  const label = button.textContent;
  button.addEventListener("click", () => {
    getSelection()?.selectAllChildren(text);
    // Where the clipboard is closed to the page, the text stays selected.
    navigator.clipboard?.writeText(text.textContent ?? "").then(() => (button.textContent = button.dataset.done ?? ""), () => {});
  });
  const folder = decodeURIComponent(location.pathname).replace(/\/[^/]*$/, "").replace(/^\/(?=[A-Za-z]:)/, "");
  const { audit, finding } = panel.dataset;
  if (audit && location.protocol === "file:" && folder !== audit) {
    // The page has been moved, so the paths that it was written with mean nothing here.
    text.textContent = `frameaudit ${finding ? "accept" : "approve"} ${shellQuoted(folder)} ${finding ?? ""}`.trim();
  }
  const [reason, command] = [panel.querySelector("input"), text.textContent];
  if (!reason) return;
  const update = () => {
    text.textContent = reason.value.trim() ? `${command} --reason=${shellQuoted(reason.value.trim())}` : command;
    button.textContent = label;
  };
  reason.addEventListener("input", update);
  update();
}

document.addEventListener("click", (event) => {
  const target = event.target;
  if (!(target instanceof Element)) return;
  if (target.closest("dialog")) return dialog.close();
  const shot = target.closest(".shot");
  const played = target.closest("[data-play]")?.getAttribute("data-play");
  const sought = target.closest("[data-seek]");
  const lane = target.closest(".lane")?.getBoundingClientRect();
  if (shot) {
    event.preventDefault();
    enlarge(shot);
  } else if (played) {
    play(played);
  } else if (sought && !target.closest("details")) {
    seek(Number(sought.getAttribute("data-seek")));
  } else if (lane) {
    seek(((event.clientX - lane.left) / lane.width) * filmLength);
  }
});

// On a phone the player stays at the top, and whatever gets the focus must come to rest below it.
new ResizeObserver(() => document.documentElement.style.setProperty("--player", `${player.offsetHeight}px`)).observe(player);

if (film) setUpPlayer(film);
else showNearestFrame(0);
for (const panel of document.querySelectorAll(".command")) {
  if (panel instanceof HTMLElement) setUpCommand(panel);
}
