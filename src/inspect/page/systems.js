// The view of the systems: what each has cost in recent frames, which run together, and their switches.
import { controlOf, h } from "./dom.js";
import { act, draw, isReadOnly, linkTo, poll } from "./game.js";
import { Pager, barCell, chart, count, duration, refusalOf, table } from "./parts.js";
import { list } from "./rpc.js";

const PHASES = new Map([
    [-300, "start"],
    [-200, "input"],
    [-100, "fixed"],
    [0, "update"],
    [100, "late"],
    [200, "render"],
]);
const FRAMES = 120;
const PAGE = 200;

const pager = new Pager();
/** @type {System[]} */
let systems = [];
/** @type {number | null} */
let next = null;
/** @type {number | null} The one under the pointer, or with the focus. */
let noticed = null;

/** @param {() => boolean} isCurrent */
async function load(isCurrent) {
    const page = await list("systems", {}, { from: pager.from, most: PAGE });
    if (!isCurrent()) return;
    ({ items: systems, next } = page);
    if (!systems.length) pager.reset();
}

const poller = poll(load, 200, "systems");

/** @param {System} system */
export const nameOfSystem = (system) => system.name ?? `system ${system.system}`;

/** Its name outlasts changes to the list, but a `?` may stand for another byte. @param {System} system */
export const keyOfSystem = ({ name, system }) => (name === null || name.includes("?") ? system : name);

/** The golden angle keeps neighbours apart, however many there are. @param {System} system */
const hueOf = (system) => Math.round(250 + system.system * 137.5) % 360;

/** @param {System} system */
const meanOf = ({ times }) => times.reduce((sum, time) => sum + time, 0) / Math.max(times.length, 1);

/** @param {number | null} system */
const notice = (system) => () => {
    noticed = system;
    draw();
};

/** @param {System} system @param {number} most */
function row(system, most) {
    const name = nameOfSystem(system);
    const control = `system ${system.system}`;
    const together = systems.filter(({ group }) => group === system.group).map(nameOfSystem);
    const onchange = (/** @type {Event} */ event) => {
        system.enabled = controlOf(event).checked;
        act(control, "enable", { system: keyOfSystem(system), enabled: system.enabled });
    };
    const switchProps = {
        type: "checkbox",
        role: "switch",
        "aria-label": name,
        checked: system.enabled,
        disabled: isReadOnly(),
    };
    return h(
        "tr",
        {
            key: name,
            class: [
                !system.enabled && "off",
                together.length > 1 && "together",
                system.group === system.system && "first",
            ]
                .filter(Boolean)
                .join(" "),
            onmouseenter: notice(system.system),
            onmouseleave: notice(null),
        },
        h(
            "td",
            {},
            h("input.switch", { ...switchProps, onchange, onfocus: notice(system.system), onblur: notice(null) }),
        ),
        h("td.system", {}, h("span.swatch", { "--hue": hueOf(system) }), name, refusalOf(control)),
        h(
            "td",
            {},
            h("span.dim", {}, PHASES.get(system.phase) ?? system.phase),
            together.length > 1 && h("span.chip.accent", { title: `Side by side: ${together.join(", ")}` }, "together"),
            system.parallel && h("span.chip", { title: "Its entities are shared out among the threads" }, "parallel"),
            system.interval > 0 && h("span.chip", {}, `every ${duration(system.interval * 1e9)}`),
        ),
        barCell(duration(meanOf(system)), meanOf(system) / most),
        h("td.number", {}, duration(Math.max(0, ...system.times))),
        h("td.number.dim", {}, count(system.runs)),
        h(
            "td.terms",
            {},
            system.terms &&
                h(
                    "a",
                    {
                        href: linkTo({
                            view: "queries",
                            query: system.terms.replace(/\[changed\] |, changed(?=\])/g, ""),
                        }),
                    },
                    system.terms,
                ),
        ),
    );
}

export function systemsView() {
    if (!systems.length) return [h("p.help", {}, "The world has no systems.")];
    const means = systems.map(meanOf);
    const most = Math.max(...means);
    const series = systems.map((system) => ({
        values: system.times,
        hue: hueOf(system),
        isFaint: noticed !== null && noticed !== system.system,
    }));
    const frames = systems[0].times.length;
    const buttons = pager.buttons(next, () => poller.poke());
    const title = frames
        ? `The last ${frames} frames: ${duration(means.reduce((sum, mean) => sum + mean))} of work in each${buttons ? ", for this page" : ""}`
        : "Frames are timed from now on";
    return [
        chart(title, series, systems.length * FRAMES > 4096 ? Math.max(frames, 1) : FRAMES, duration),
        buttons && h("div.toolbar", {}, buttons),
        h(
            "div.scroll.systems",
            {},
            table(
                ["on", "system", "runs in", ">mean", ">peak", ">runs", "terms"],
                systems.map((system) => row(system, most)),
            ),
        ),
    ];
}
