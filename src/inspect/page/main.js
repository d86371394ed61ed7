// The frame of the page: its tabs, its keys, its theme, and the news that the game has gone away.
import { h, patch } from "./dom.js";
import { entityPanel } from "./entity.js";
import { draw, game, linkTo, place, reload } from "./game.js";
import { memoryView } from "./memory.js";
import { button } from "./parts.js";
import { queriesView } from "./query.js";
import { contact, token } from "./rpc.js";
import { systemsView } from "./systems.js";
import { move, timeBar, timeView, togglePause } from "./time.js";
import { entitiesView } from "./tree.js";

const VIEWS = [
    { name: "entities", title: "Entities", content: entitiesView },
    { name: "queries", title: "Queries", content: queriesView },
    { name: "systems", title: "Systems", content: systemsView },
    { name: "memory", title: "Memory", content: memoryView },
    { name: "time", title: "Time", content: timeView },
];

const KEYS = [
    ["1 to 5", "the views"],
    ["/", "the search box, or the query"],
    ["\u2191 \u2193 \u2190 \u2192", "through the tree"],
    ["e", "into the entity"],
    ["Enter, Esc", "keep or drop an edit"],
    ["Space", "pause and resume"],
    [", .", "one frame back or forward"],
    ["< >", "60 frames"],
];

// ---- The theme ----

/** @param {string | null} theme */
function setTheme(theme) {
    const systemTheme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    document.documentElement.dataset.theme = theme ?? systemTheme;
    draw();
}

function themeButton() {
    const other = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
    const toggle = () => {
        localStorage.setItem("theme", other);
        setTheme(other);
    };
    return button("\u25d0", toggle, {
        key: "theme",
        class: "quiet",
        title: `The ${other} theme`,
        "aria-label": `The ${other} theme`,
    });
}

// ---- A game that has gone away ----

function absenceText() {
    if (game.silence?.isStranger)
        return "The game has been restarted with a new token. Open its new URL, and this page goes on too.";
    if (game.silence) return "The game has gone away. This page goes on when it is back.";
    return (
        performance.now() - contact.at > 2000 && "The game is not answering: it may be busy, or stopped in a debugger."
    );
}

// A page that is opened for a restarted game tells the older ones on its port.
const tokens = new BroadcastChannel("tokens");
tokens.postMessage(token);
let latestToken = token;
tokens.onmessage = (/** @type {MessageEvent<string>} */ { data }) => (latestToken = data);

/** A page that was out of sight learns of the restart only later. */
function followRestart() {
    if (!game.silence?.isStranger || latestToken === token) return;
    location.replace(`/?${new URLSearchParams({ token: latestToken })}${location.hash}`);
    latestToken = token;
}

// ---- Drawing ----

function page() {
    const { status } = game;
    const here = place();
    const view = VIEWS.find(({ name }) => name === here.view) ?? VIEWS[0];
    const absence = absenceText();
    const tabs = VIEWS.map(({ name, title }, i) =>
        h(
            "a",
            { href: linkTo({ view: name }), title: `Key ${i + 1}`, "aria-current": name === view.name && "page" },
            title,
        ),
    );
    const keys = h(
        "aside.keys",
        {},
        h("p", {}, "Choose an entity to see its values."),
        h(
            "dl",
            {},
            KEYS.map(([key, use]) => [h("dt", {}, key), h("dd", {}, use)]),
        ),
    );
    document.title = status ? `${status.world} \u00b7 kith` : "kith";
    return h(
        "body",
        {},
        h(
            "header",
            {},
            h("h1", {}, "kith", h("span", {}, status?.world)),
            h("nav", {}, tabs),
            status?.read_only && h("span.chip.warm", {}, "read-only"),
            themeButton(),
        ),
        absence && h("p.banner", { role: "alert" }, absence),
        status &&
            h(
                "div.panes",
                { class: absence && "stale" },
                h("main", { key: view.name }, view.content()),
                here.entity ? entityPanel() : view === VIEWS[0] && keys,
            ),
        status && timeBar(status),
    ).children;
}

// Drawing waits for the running handler to end, since removing a control raises its blur at once.
let isDue = false;
addEventListener("kith-draw", () => {
    if (isDue) return;
    isDue = true;
    queueMicrotask(() => {
        try {
            patch(document.body, page());
        } finally {
            isDue = false;
        }
        followRestart();
    });
});

// ---- Keys ----

/** @param {string} selector */
function focusOn(selector) {
    /** @type {HTMLElement | null} */ (document.querySelector(selector))?.focus();
}

/** @type {Record<string, () => unknown>} */
const ACTIONS = {
    ...Object.fromEntries(VIEWS.map(({ name }, i) => [i + 1, () => location.assign(linkTo({ view: name }))])),
    "/": () => focusOn(".search"),
    e: () => focusOn("aside input"),
    " ": togglePause,
    ",": () => move(-1),
    ".": () => move(1),
    "<": () => move(-60),
    ">": () => move(60),
};

addEventListener("keydown", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.matches("textarea, select, input:not([type=range], [type=checkbox])")) {
        if (event.key === "Escape") target.blur();
    } else if (Object.hasOwn(ACTIONS, event.key) && !(event.key === " " && target.matches("button, [type=checkbox]"))) {
        event.preventDefault();
        ACTIONS[event.key]();
    }
});

addEventListener("hashchange", reload);
document.addEventListener("visibilitychange", () => {
    contact.at = performance.now(); // nothing was asked meanwhile
    reload();
});
matchMedia("(prefers-color-scheme: dark)").onchange = () => setTheme(localStorage.getItem("theme"));
setInterval(draw, 500); // a game that hangs raises no event
setTheme(localStorage.getItem("theme"));
reload();
