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

const steps = {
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
