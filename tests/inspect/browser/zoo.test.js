// The page against a world with one of everything.
import assert from "node:assert/strict";
import { test } from "node:test";
import { choose, edit, field, hold, open, screenshot, start, until } from "./rig.js";

const MARKUP = `<img src=x onerror="document.title='pwned'">`;

async function zoo(t, ...args) {
    const game = await start(t, process.env.ZOO, ...args);
    const page = await open(t, game, { viewport: { width: 1280, height: 1100 } });
    const animal = (...path) => game.rpc("get", { entity: "pen/rex", type: "Animal", path });
    return { game, page, animal, panel: page.getByRole("complementary") };
}

test("every kind of value is shown, and can be edited", async (t) => {
    const { game, page, animal, panel } = await zoo(t);
    await choose(page, "rex");
    const shown = { luck: "-3", mood: "SLEEPY", serial: "18446744073709551615", motto: MARKUP, "den.x": "0.1" };
    for (const [path, text] of Object.entries(shown))
        assert.equal(await field(page, `Animal.${path}`).inputValue(), text);
    await panel.getByRole("region", { name: "Secret" }).getByText("40 bytes").waitFor();
    await panel
        .getByRole("region", { name: "Secret" })
        .getByText(/^01 02 00/)
        .waitFor();
    await panel.getByRole("region", { name: "Armour" }).getByText("inherited from beast").waitFor();
    const age = await field(page, "Age.points").inputValue();
    await until(async () => (await field(page, "Age.points").inputValue()) !== age);
    await screenshot(page, "values");

    await field(page, "Animal.tame").click();
    await field(page, "Animal.mood").selectOption("CROSS");
    await edit(page, "Animal.debt", " 9007199254740993 ");
    await edit(page, "Animal.rival", "pen");
    await edit(page, "Animal.route.1.y", "1e-3");
    await field(page, "Animal.weight").fill("7");
    await panel.getByRole("button", { name: "meals" }).click(); // leaving a box sends it too
    for (const first of [32, 64, 96]) {
        await panel.getByTitle("Later elements").nth(1).click();
        await field(page, `Animal.meals.${first}`).waitFor();
    }
    assert.equal(await field(page, "Animal.meals.99").inputValue(), "9");
    const { tame, mood, debt, rival, route, weight } = await animal();
    assert.deepEqual(
        [tame, mood, debt, rival.name, route[1].y, weight],
        [true, "CROSS", "9007199254740993", "pen", Math.fround(1e-3), 7],
    );

    await edit(page, "Armour.points", "6");
    await panel.getByText("inherited from").waitFor({ state: "detached" });
    assert.equal(await game.rpc("get", { entity: "beast", type: "Armour", path: ["points"] }), 5);
});

test("a refusal stands beside its field, with what was typed", async (t) => {
    const { page, animal, panel } = await zoo(t);
    await choose(page, "rex");
    const refused = {
        "Animal.weight": ["1,5", "expected a number"],
        "Animal.luck": ["", "expected a whole number"],
        Name: ["tom", "same name as its sibling"],
        Parent: ["pen/rex", "would reach itself"],
    };
    for (const [name, [text, message]] of Object.entries(refused)) {
        await edit(page, name, text);
        await panel.getByRole("alert").getByText(message).waitFor();
        await field(page, "Search").focus();
        await page.waitForResponse("**/rpc");
        assert.equal(await field(page, name).inputValue(), text);
        await field(page, name).press("Escape");
        await panel.getByRole("alert").waitFor({ state: "detached" });
    }
    assert.equal(await field(page, "Animal.weight").inputValue(), "0.1");
    assert.equal(await animal("luck"), -3);
});

test("a slow game loses no typing, and gets the edits in their order", async (t) => {
    const { game, page, animal, panel } = await zoo(t);
    await choose(page, "rex");
    const first = await hold(page, ({ method }) => method === "set");
    await edit(page, "Animal.weight", "1,5");
    await field(page, "Animal.weight").fill("1.5");
    const refused = page.waitForResponse((response) => response.request().postDataJSON().method === "set");
    first.release();
    await refused;
    await page.waitForResponse("**/rpc");
    await field(page, "Animal.weight").press("Enter");
    await until(async () => (await animal("weight")) === 1.5);

    const second = await hold(page, ({ method }) => method === "set");
    await field(page, "Animal.luck").fill("77");
    await panel.getByRole("button", { name: "Clone" }).click();
    await page.waitForResponse("**/rpc");
    second.release();
    const { items } = await until(async () => {
        const animals = await game.rpc("query", { text: "Animal" });
        return animals.count === 2 && animals;
    });
    assert.deepEqual(
        items.map(({ cells }) => cells[0].value.luck),
        [77, 77],
    );
});

test("the page follows what others do to the world and its types", async (t) => {
    const { game, page, animal } = await zoo(t);
    const set = (value) => game.rpc("set", { entity: "pen/rex", type: "Animal", value });
    const shows = (name, text) => until(async () => (await field(page, name).inputValue()) === text);
    await choose(page, "rex");
    await field(page, "Animal.mood").focus();
    await set({ mood: "CALM", motto: "two\nlines" });
    await shows("Animal.mood", "CALM");
    await shows("Animal.motto", "two\nlines");
    await edit(page, "Animal.motto", "three\nmore\nlines");
    await until(async () => (await animal("motto")) === "three\nmore\nlines");

    await page.getByRole("link", { name: "Queries" }).click();
    await page.getByRole("link", { name: "Age", exact: true }).click();
    await field(page, "Query").focus();
    await shows("Query", "Age");
    await page.goBack();
    await shows("Query", "");

    game.child.kill("SIGUSR1");
    await field(page, "Animal.mood").selectOption("GLAD");

    await game.rpc("step");
    await page.getByRole("link", { name: "Time" }).click();
    await page.getByRole("cell", { name: "Age.points" }).waitFor();
    await set({ luck: 1 });
    await page.getByRole("cell", { name: "Animal.luck" }).waitFor();
});

test("levels of the tree that disagree make no cycle", async (t) => {
    const { page } = await zoo(t);
    // As if the pen had moved into its child between two calls: its children are the roots.
    await page.route("**/rpc", (route) => {
        const call = route.request().postDataJSON();
        return route.continue({ postData: call.method === "children" ? { ...call, params: {} } : call });
    });
    await page.getByRole("treeitem", { name: "pen" }).dblclick();
    await page.getByRole("treeitem", { name: "beast", level: 2 }).waitFor();
    assert.equal(await page.getByRole("treeitem", { name: "pen" }).count(), 1);
});

test("an entity is reached by keys and links, and is changed, cloned and destroyed", async (t) => {
    const { game, page, panel } = await zoo(t);
    const nameIs = (name) => until(async () => (await field(page, "Name").inputValue()) === name);
    for (const key of ["/", "ArrowDown", "ArrowDown", "ArrowRight"]) await page.keyboard.press(key);
    await page.getByRole("treeitem", { name: "rex" }).waitFor();
    await page.keyboard.press("ArrowDown");
    await nameIs("rex");
    await panel.getByRole("region", { name: "Likes" }).getByRole("link", { name: "tom" }).click();
    await nameIs("tom");
    await panel.getByRole("region", { name: "Sources" }).getByRole("link", { name: "rex" }).click();
    await nameIs("rex");
    await page.goBack();
    await nameIs("tom");

    await field(page, "Target").fill("beast");
    await edit(page, "Type to add", "Likes");
    await panel.getByRole("region", { name: "Likes" }).getByRole("link", { name: "beast" }).waitFor();
    await field(page, "Remove Spot").click();
    await field(page, "Spot.x").waitFor({ state: "detached" });
    await edit(page, "Parent", "");
    await until(async () => (await game.rpc("children")).items.some(({ name }) => name === "tom"));

    const likers = async () => (await game.rpc("query", { text: "(Likes, beast)" })).count;
    await panel.getByRole("button", { name: "Clone" }).click();
    await nameIs("");
    await panel.getByRole("button", { name: "Destroy" }).click();
    assert.equal(await likers(), 2);
    await panel.getByRole("button", { name: "Really?" }).click();
    await panel.getByText("is not alive").waitFor();
    assert.equal(await likers(), 1);
});

test("names and values are text in every view, and looking changes nothing", async (t) => {
    const { game, page } = await zoo(t);
    await game.rpc("pause");
    const hash = await game.rpc("hash");
    await page.getByRole("treeitem", { name: "caf?" }).waitFor();
    await choose(page, "onerror");
    assert.equal(await field(page, "Name").inputValue(), MARKUP);
    await page.getByRole("link", { name: "Queries" }).click();
    await field(page, "Query").fill("(Likes, *), ?Animal, !(Likes, p");
    await page.getByRole("option", { name: "pen", exact: true }).click();
    await page.keyboard.type(")");
    await page.getByText("2 matches").waitFor();
    assert.equal(await page.getByRole("main").getByText(MARKUP, { exact: true }).count(), 2);
    await page.getByRole("link", { name: "Memory" }).click();
    await page.getByRole("region", { name: "Tables" }).getByText(MARKUP).waitFor();
    await page.getByRole("link", { name: "Time" }).click();
    await page.getByText("Age.points").waitFor();
    assert.equal(await page.locator("img").count(), 0);
    assert.equal(await page.title(), `${MARKUP} \u00b7 kith`);
    assert.equal(await game.rpc("hash"), hash);
});

test("a read-only page offers no change", async (t) => {
    const { page } = await zoo(t, "read-only");
    await choose(page, "rex");
    assert.equal(await field(page, "Animal.luck").isEditable(), false);
    for (const name of ["Pause", "Clone", "Destroy", "New entity"])
        assert.equal(await page.getByRole("button", { name }).isEnabled(), false);
});

test("a million entities, and many systems, come a page at a time", async (t) => {
    const { game, page } = await zoo(t, "million");
    const children = page.locator("[aria-level='2']");
    await page.getByRole("treeitem", { name: "herd" }).dblclick();
    await until(async () => (await children.count()) === 100);
    const first = await children.first().textContent();
    await page.getByRole("button", { name: "Next" }).click();
    await until(async () => (await children.first().textContent()) !== first);
    assert.equal(await children.count(), 100);

    const rest = await hold(page, ({ method, params }) => method === "search" && params.from > 0);
    await choose(page, "rex"); // what is found shows before the search has ended
    rest.release();
    await page.unrouteAll({ behavior: "wait" });
    await choose(page, "straggler");
    await page.getByRole("link", { name: "Queries" }).click();
    await field(page, "Query").fill("Spot");
    await page.getByText("1,000,001 matches").waitFor();
    await field(page, "Query").fill("Spot, (ChildOf, $x)");
    await page.getByText("The query was cut short").waitFor();
    await screenshot(page, "million");

    await page.getByRole("link", { name: "Systems" }).click();
    await page.getByText("for this page").waitFor();
    await page.getByRole("button", { name: "Next" }).click();
    await field(page, "caf?").click();
    assert.equal(await page.getByRole("switch").count(), 4);
    await until(async () => !(await game.rpc("systems", { from: 203 })).items[0].enabled);
});
