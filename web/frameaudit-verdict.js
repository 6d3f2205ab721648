// <frameaudit-verdict for="player"> shows a film's score and defects beside the page's own <video id="player">.
// Set its `audit` property to the answer of GET /verdicts/{key}, or its `src` attribute to a URL that gives that JSON.

/**
 * @typedef {{rule: string, severity: string, start: number, message: string, frames: string[], box?: Box}} Finding
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 * @typedef {{id: string, time: number, shown_at?: number}} Frame
 * @typedef {{rules: number, rules_checked: number, cues: number, cues_checked: number, heard: boolean, has_speech?: boolean}} Coverage
 * @typedef {object} Verdict
 * @property {string} status
 * @property {boolean} passed
 * @property {number | null} score
 * @property {string} [reason]
 * @property {Coverage} [coverage]
 * @property {{width: number, height: number}} film
 * @property {string[]} [unverified]
 * @property {unknown[]} [differences]
 * @property {Finding[]} findings
 * @property {Frame[]} frames
 * @typedef {object} Audit An audit, or the API's error.
 * @property {Verdict} [verdict]
 * @property {{frames: Record<string, string>}} [links]
 * @property {boolean} [stale]
 * @property {string} [state]
 * @property {string} [code]
 * @property {string} [message]
 */

const STYLE = `
  :host { display: block; font: inherit; }
  p, ol, figure { margin: 0.4em 0; padding: 0; list-style: none; }
  .score { font-size: 1.8em; font-weight: 700; color: var(--frameaudit-failed, #c4342b); }
  .score.passed { color: var(--frameaudit-passed, #1b8043); }
  .score.partial { color: var(--frameaudit-partial, #a06a00); }
  .quiet { font-size: 0.85em; opacity: 0.75; }
  button { width: 100%; margin-top: 0.3em; padding: 0.4em 0.6em; font: inherit; color: inherit; text-align: left; cursor: pointer;
    background: none; border: 1px solid #8886; border-left: 4px solid #c98a00; border-radius: 0.4em; overflow-wrap: anywhere; }
  button.error { border-left-color: var(--frameaudit-failed, #c4342b); }
  figure { position: relative; width: fit-content; }
  img { display: block; max-width: 100%; max-height: 18em; }
  figure span { position: absolute; outline: 2px solid #ff2d55; }`;

/**
 * Text is only ever set as text, whatever a film or a model has put into it.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} className
 * @param {string} text
 */
function element(tag, className = "", text = "") {
  const made = document.createElement(tag);
  made.className = className;
  made.textContent = text;
  return made;
}

/** @param {number} seconds */
function clock(seconds) {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

/** @param {Coverage} coverage */
function coverageInWords({ rules, rules_checked, cues, cues_checked, heard, has_speech }) {
  const unheard = has_speech ? "not understood" : "not heard";
  return `${rules_checked} of ${rules} rules checked · ${cues_checked} of ${cues} cues read · voice ${heard ? "heard" : unheard}`;
}

class FrameauditVerdict extends HTMLElement {
  static observedAttributes = ["src"];
  #root = this.attachShadow({ mode: "open" });
  #figure = element("figure");
  /** @type {Audit} */
  #audit = {};

  constructor() {
    super();
    // A page may have set the property before this script came.
    if (Object.hasOwn(this, "audit")) {
      const early = this.audit;
      Reflect.deleteProperty(this, "audit");
      this.audit = early;
    }
  }

  get audit() {
    return this.#audit;
  }

  set audit(audit) {
    this.#audit = audit;
    this.#figure.remove();
    this.#root.replaceChildren(element("style", "", STYLE), ...this.#parts(audit));
  }

  async attributeChangedCallback() {
    const url = this.getAttribute("src");
    if (!url) return;
    const audit = await fetch(url)
      .then((response) => response.json())
      .catch(() => ({ message: "The verdict could not be loaded." }));
    if (url === this.getAttribute("src")) this.audit = audit;
  }

  /** @param {Audit} audit */
  #parts({ verdict, stale, state, code, message }) {
    if (!verdict) return [element("p", "", state || code === "in_progress" ? "The film is being audited." : message)];
    const unfinished = verdict.status === "complete" ? "not passed" : verdict.status;
    const [passed, tone] = verdict.unverified?.length ? ["passed, partly verified", "partial"] : ["passed", "passed"];
    const result = `${verdict.score ?? "–"} · ${verdict.passed ? passed : unfinished}`;
    const differences = verdict.differences && `Differences from the approved render: ${verdict.differences.length}.`;
    const list = element("ol");
    list.append(...verdict.findings.filter(({ severity }) => severity !== "note").map((own) => this.#item(own, verdict)));
    return [
      element("p", verdict.passed ? `score ${tone}` : "score", result),
      element("p", "", stale ? "The film has changed since this verdict." : verdict.reason),
      ...(differences ? [element("p", "", differences)] : []),
      element("p", "quiet", verdict.coverage && coverageInWords(verdict.coverage)),
      list,
    ];
  }

  /**
   * @param {Finding} finding
   * @param {Verdict} verdict
   */
  #item(finding, verdict) {
    const item = element("li");
    const button = element("button", finding.severity, `${clock(finding.start)} ${finding.message}`);
    // Of a repeat, the later showing.
    const id = finding.frames.at(finding.rule === "repeated_shot" ? -1 : 0);
    const frame = verdict.frames.find((own) => own.id === id);
    button.addEventListener("click", () => {
      this.#seek(frame?.shown_at ?? frame?.time ?? finding.start);
      this.#showFrame(id ?? "", finding.box, verdict.film);
      item.append(this.#figure);
    });
    item.append(button);
    return item;
  }

  /** @param {number} time */
  #seek(time) {
    const root = /** @type {Document | ShadowRoot} */ (this.getRootNode());
    const video = root.getElementById(this.getAttribute("for") ?? "");
    if (!(video instanceof HTMLVideoElement)) return;
    video.pause();
    // A little past the timestamp, or a player may show the frame before.
    video.currentTime = time + 0.005;
  }

  /**
   * @param {string} id
   * @param {Box | undefined} box
   * @param {{width: number, height: number}} film
   */
  #showFrame(id, box, film) {
    const link = this.#audit.links?.frames[id];
    if (!link) return this.#figure.replaceChildren();
    const image = element("img");
    image.alt = "The frame that shows it";
    image.src = link;
    this.#figure.replaceChildren(image);
    if (!box) return;
    const outline = element("span");
    outline.style.left = `${(box.x / film.width) * 100}%`;
    outline.style.top = `${(box.y / film.height) * 100}%`;
    outline.style.width = `${(box.width / film.width) * 100}%`;
    outline.style.height = `${(box.height / film.height) * 100}%`;
    this.#figure.append(outline);
  }
}

customElements.define("frameaudit-verdict", FrameauditVerdict);
