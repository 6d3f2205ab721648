// Put into a page under test. It does one of its steps there, and tells the test's server what it saw.

const find = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const box = (element) => element.getBoundingClientRect();
const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

async function until(condition) {
  while (!condition()) await new Promise((resolve) => setTimeout(resolve, 20));
}

const isLoaded = (image) => image.complete && image.naturalWidth > 0;

async function seekByClicking(element) {
  const film = find("video");
  await until(() => film.readyState > 0);
  element.click();
  await until(() => film.currentTime > 0 && !film.seeking);
  return film.currentTime;
}

const isInView = (element) => box(element).top >= -1 && box(element).bottom <= innerHeight + 1;

/** The film, once it can play. It is muted and quick, since nobody watches. */
async function readyFilm() {
  const film = find("video");
  await until(() => film.readyState > 0);
  film.muted = true;
  film.playbackRate = 3;
  return film;
}

/** Where the film has got to, a little after a click on `button`. */
async function reachedBy(button, film) {
  button.click();
  await until(() => !film.seeking);
  const start = film.currentTime;
  await until(() => film.paused || film.currentTime > start + 0.5);
  film.pause();
  return film.currentTime;
}

const steps = {
  async glance() {
    await until(() => all(".strip img").every(isLoaded));
    const parts = [".reason", ".strip", ".checks", ".moments", ".never"];
    return {
      header: find("header").className,
      outOfView: parts.filter((part) => !isInView(find(part))),
      frames: all(".strip img").length,
      groups: all(".checks li").length,
      moments: all(".moments li").length,
    };
  },

  async differences() {
    const film = await readyFilm();
    await until(() => all(".difference img").every(isLoaded));
    const isSideBySide = ([before, after]) => before.top === after.top && before.right <= after.left;
    const areSideBySide = all(".difference").map((card) => isSideBySide([...card.querySelectorAll("img")].map(box)));
    const played = [];
    film.addEventListener("timeupdate", () => played.push(film.currentTime));
    find(".watch").click();
    await until(() => film.paused);
    return { areSideBySide, played };
  },

  async approve() {
    find(".approve button").click();
    return { copied: getSelection().toString() };
  },

  async sound() {
    const film = await readyFilm();
    const reached = [];
    for (const button of all(".finding [data-play]")) reached.push(await reachedBy(button, film));
    const texts = (selector) => all(selector).map((element) => element.textContent);
    return { reached, heard: texts(".heard"), marked: texts("mark"), markedRows: all("tr:has(mark)").length };
  },

  async buttons() {
    const film = await readyFilm();
    const [silentButtons, buttonsThatHideThePlayer] = [[], []];
    for (const button of all("button").filter((own) => own.textContent.startsWith("▶ "))) {
      button.scrollIntoView({ block: "center" });
      button.click();
      if (film.paused) silentButtons.push(button.textContent);
      if (!isInView(film)) buttonsThatHideThePlayer.push(button.textContent);
      film.pause();
    }
    const first = find(".words button");
    const end = Number(first.dataset.play.split("-")[1]);
    first.click();
    await until(() => film.paused);
    const stopsAtItsEnd = Math.abs(film.currentTime - end) < 1.5;
    first.click();
    const slider = find(".transport input");
    slider.value = String(end + 1);
    slider.dispatchEvent(new Event("input"));
    await until(() => film.paused || film.currentTime > end + 2.5);
    return { silentButtons, buttonsThatHideThePlayer, stopsAtItsEnd, playsOnAfterSeek: !film.paused };
  },

  async example() {
    return { shown: [...find("frameaudit-verdict").shadowRoot.querySelectorAll("p, button")].map((part) => part.textContent) };
  },

  async page() {
    return { links: all("a").map((link) => link.getAttribute("href")) };
  },

  async report() {
    const time = await seekByClicking(find(".finding.error:has(.box) h3"));
    const marks = all(".lane a").map(box);
    const [earlier, later] = [...find(".finding").querySelectorAll(".proof img")].map(box);

    scrollTo(0, document.body.scrollHeight);
    find(".finding button").focus();
    const isFocusHidden = overlap(box(document.activeElement), box(find(".player")));

    find(".shot:has(.box)").click();
    await until(() => isLoaded(find("dialog img")));
    const enlarged = box(find("dialog img"));
    return {
      time,
      hasOwnControls: find("video").controls,
      isTransportOverFilm: overlap(box(find(".transport")), box(find("video"))),
      marks: marks.length,
      hiddenMarks: marks.filter((mark, at) => marks.slice(0, at).some((other) => overlap(mark, other))).length,
      areShowingsSideBySide: earlier.top === later.top && earlier.right <= later.left,
      isFocusHidden,
      isEnlargedInView: enlarged.left >= 0 && enlarged.right <= innerWidth && enlarged.bottom <= innerHeight,
      isEnlargedWithBox: overlap(box(find("dialog .box")), enlarged),
      citedFrames: all(".finding .shot").length,
      lanes: [all(".captions i").length, all(".speech i").length],
      back: find("header a").getAttribute("href"),
    };
  },

  async unplayable() {
    await until(() => !find(".unplayable").hidden);
    find(".finding.error:has(.box) h3").click();
    await until(() => isLoaded(find(".still")));
    return { still: find(".still").getAttribute("src") };
  },

  async accept() {
    const panel = find(".accept");
    const asItStands = panel.querySelector("pre").textContent;
    const reason = panel.querySelector("input");
    reason.value = "It's the $HOME shot";
    reason.dispatchEvent(new Event("input"));
    panel.closest("details").open = true;
    panel.querySelector("button").click();
    return { asItStands, copied: getSelection().toString() };
  },

  async component() {
    const root = () => find("frameaudit-verdict").shadowRoot;
    await until(() => root()?.querySelector("button"));
    const time = await seekByClicking([...root().querySelectorAll("button")].at(-1));
    await until(() => isLoaded(root().querySelector("img")));
    const shown = [...root().querySelectorAll("p, button")].map((part) => part.textContent);
    const image = root().querySelector("img").getAttribute("src");
    find("frameaudit-verdict").audit = { code: "in_progress" };
    return { time, shown, image, waiting: root().querySelector("p").textContent };
  },
};

addEventListener("load", async () => {
  const { step, server } = find("#probe").dataset;
  const seen = await steps[step]().catch((error) => ({ error: String(error) }));
  const spills = document.documentElement.scrollWidth > innerWidth;
  const body = JSON.stringify({ ...seen, spills, ran: window.ran ?? 0, text: document.body.innerText });
  await fetch(server, { method: "POST", mode: "no-cors", body });
});
