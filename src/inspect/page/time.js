// Time travel: the bar that pauses, steps and rewinds, and the view of what differs between two frames.
import { controlOf, h } from "./dom.js";
import { act, game, go, isReadOnly, orRefusal, place, poll } from "./game.js";
import { Pager, button, count, entityLink, labelled, refusalOf, table } from "./parts.js";
import { Refusal, call } from "./rpc.js";

// ---- Travelling ----

/** @type {number | null} The frame that is wanted, while the game is on its way there. */
let destination = null;

/** A drag asks for many frames, and only the latest is sent. @param {number} frame */
async function travel(frame) {
    const isUnderWay = destination !== null;
    destination = frame;
    if (isUnderWay) return;
    let status = game.status?.paused ? game.status : await act("time", "pause");
    for (let reached = null; status && reached !== destination;) {
        reached = destination;
        status = await act("time", "goto", { frame: Math.max(status.first, Math.min(reached, status.last)) });
        game.status = status ?? game.status;
    }
    destination = null;
}

export function togglePause() {
    if (!isReadOnly()) act("time", game.status?.paused ? "resume" : "pause");
}

/** Moves through the history. One frame past its end is a step of the game. @param {number} frames */
export async function move(frames) {
    if (isReadOnly()) return;
    const status = game.status?.paused ? game.status : await act("time", "pause");
    if (!status) return;
    game.status = status;
    const frame = destination ?? status.frame;
    await (frames === 1 && frame >= status.last ? act("time", "step") : travel(frame + frames));
}

/** @param {Status} status */
export function timeBar({ paused, frame, first, last, history, problem }) {
    const canGoBack = !isReadOnly() && frame > first;
    const isInThePast = frame < last;
    const resume = isInThePast ? "Go on from here" : "Resume";
    const slider = h("input", {
        type: "range",
        min: first,
        max: last,
        value: destination ?? frame,
        disabled: isReadOnly() || first === last,
        "aria-label": "Frame",
        oninput: (/** @type {Event} */ event) => travel(Number(controlOf(event).value)),
    });
    return h(
        "footer",
        { class: paused && "paused" },
        button(paused ? resume : "Pause", !isReadOnly() && togglePause, {
            key: "pause",
            class: "primary",
            title: isInThePast ? `Forgets the ${count(last - frame)} frames after this one (Space)` : "Space",
        }),
        button("\u221260", canGoBack && (() => move(-60)), {
            title: "Back 60 frames (<)",
            "aria-label": "Back 60 frames",
        }),
        button("\u22121", canGoBack && (() => move(-1)), {
            title: "Back one frame (,)",
            "aria-label": "Back one frame",
        }),
        button("+1", !isReadOnly() && (() => move(1)), {
            title: "Forward one frame (.)",
            "aria-label": "Forward one frame",
        }),
        button("+60", !isReadOnly() && isInThePast && (() => move(60)), {
            title: "Forward 60 frames (>)",
            "aria-label": "Forward 60 frames",
        }),
        history && !problem
            ? slider
            : h("span.dim.grow", {}, problem ? `No history: ${problem}` : "The game keeps no history."),
        refusalOf("time"),
        h(
            "output",
            { "aria-label": "Present frame", "aria-live": "off" },
            "frame ",
            h("b", {}, count(frame)),
            isInThePast && `, ${count(last - frame)} back`,
        ),
    );
}

// ---- Comparing ----

const pager = new Pager();
/** @type {{first?: number, second?: number}} Those that have been typed. */
let chosen = {};
/** @type {{key: string, goodUntil: number, frames: {first: number, second: number}, result: Results["diff"] | Refusal} | null} */
let comparison = null;

/** By default: the present frame and the last, or at the last the one before. @param {Status} status */
function framesOf({ frame, first, last }) {
    return { first: chosen.first ?? (frame < last ? frame : Math.max(last - 1, first)), second: chosen.second ?? last };
}

const poller = poll(async (isCurrent) => {
    const { status } = game;
    if (status && !status.paused && !status.read_only) [chosen, comparison] = [{}, null];
    if (place().view !== "time" || !status?.history || !(status.paused || status.read_only) || destination !== null)
        return;
    const frames = framesOf(status);
    if (JSON.stringify(frames) !== JSON.stringify(comparison?.frames) && status.paused) pager.reset();
    const key = JSON.stringify([frames, pager.from, game.changes]);
    const start = performance.now();
    if (key === comparison?.key && start < comparison.goodUntil) return;
    const result = await orRefusal(call("diff", { ...frames, from: pager.from }));
    // The game or another client may change a paused world. But a diff looks at all of it, so it is repeated seldom.
    const goodUntil = start + 20 * (performance.now() - start);
    if (isCurrent()) comparison = { key, goodUntil, frames, result };
}, 150);

/** @param {Difference} difference @param {Difference | undefined} previous */
function row({ entity, type, target, member, text }, previous) {
    const startsEntity = entity?.id !== previous?.entity?.id;
    const values = / is (.*) in the first, (.*) in the second$/s.exec(text);
    const what = type !== null && [
        labelled({ type: 0, name: type, target: target ?? undefined }),
        member && h("span.dim", {}, `.${member}`),
    ];
    return h(
        "tr",
        { class: startsEntity && "first" },
        h("td", {}, startsEntity && entity && entityLink(entity)),
        values && what
            ? [h("td", {}, what), h("td.before", {}, values[1]), h("td.after", {}, values[2])]
            : h("td.terms", { colspan: 3 }, entity ? text.replace(/^.*?\d+v\d+\)?:? /s, "") : text),
    );
}

/** @param {Status} status @param {"first" | "second"} which */
function frameBox(status, which) {
    const onchange = (/** @type {Event} */ event) => {
        const { value } = controlOf(event);
        chosen = { ...chosen, [which]: value === "" ? undefined : Number(value) };
        go({});
    };
    const props = { type: "number", min: status.first, max: status.last, "aria-label": `The ${which} frame`, onchange };
    return h("input", { ...props, key: which, value: framesOf(status)[which] });
}

export function timeView() {
    const { status } = game;
    if (!status?.history)
        return [h("p.help", {}, "To go back in time, give the inspector a history: kith_inspector_desc::history.")];
    if (!status.paused && !status.read_only)
        return [h("p.help", {}, "Pause the game, or drag the slider below, to see what differs between two frames.")];
    const result = comparison?.result;
    const page = result instanceof Refusal ? undefined : result;
    const { first, second } = comparison?.frames ?? framesOf(status);
    return [
        h(
            "div.toolbar",
            {},
            "From frame",
            frameBox(status, "first"),
            "to",
            frameBox(status, "second"),
            page &&
                h(
                    "span.tally",
                    { role: "status" },
                    count(page.count),
                    page.count === 1 ? " difference" : " differences",
                ),
            result instanceof Refusal && h("span.refusal", { role: "alert" }, result.message),
            page && pager.buttons(page.next, () => poller.poke()),
        ),
        page &&
            h(
                "div.scroll.differences",
                {},
                table(
                    ["entity", "what", `first: ${count(first)}`, `second: ${count(second)}`],
                    page.items.map((item, i) => row(item, page.items[i - 1])),
                ),
            ),
    ];
}
