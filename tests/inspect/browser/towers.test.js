// The page against a real game.
import assert from "node:assert/strict";
import { test } from "node:test";
import { choose, edit, field, hold, open, screenshot, start, until } from "./rig.js";

const towers = (t, ...args) => start(t, process.env.TOWERS, "--headless", "--inspect", "--enemies", "150", ...args);
const dark = { colorScheme: "dark" };

test("a tower is found, and with a longer range it takes aim sooner", async (t) => {
    const game = await towers(t);
    const page = await open(t, game, dark);
    await screenshot(page, "tree");
    const tower = await choose(page, "weapon", "Weapon");
    const aims = page.getByRole("region", { name: "Targets" });

    await edit(page, "Weapon.range", "0");
    const weapon = () => game.rpc("get", { entity: tower, type: "Weapon" });
    await until(async () => (await weapon()).range === 0 && (await weapon()).wait === 0);
    await aims.waitFor({ state: "detached" });
    await edit(page, "Weapon.range", "500000");
    await aims.getByRole("link").waitFor();
    assert.equal((await weapon()).range, 500000);
    assert.match(await field(page, "Render.shape").inputValue(), /^(GUN|FROST|CANNON)$/);

    await edit(page, "Weapon.reload", "3000000000");
    await page.getByRole("region", { name: "Weapon" }).getByText("out of range: -2147483648 to 2147483647").waitFor();
    await screenshot(page, "entities");
});

test("a join is typed with completion, and its mistake is marked", async (t) => {
    const game = await towers(t);
    const page = await open(t, game);
    await page.keyboard.press("2");
    await page.getByRole("link", { name: "Transform, Weapon" }).first().waitFor();
    await screenshot(page, "examples");
    await page.keyboard.press("/");
    await page.keyboard.type("weap");
    await page.getByRole("option", { name: "Weapon" }).waitFor();
    await page.keyboard.press("Tab");
    await page.keyboard.type(", (Targets, $enemy), Helth($enemy)");
    await page.getByText("there is no such type; the nearest is Health").waitFor();
    await until(async () => (await page.locator("mark").textContent()) === "Helth");
    assert.equal(await field(page, "Query").inputValue(), "Weapon, (Targets, $enemy), Helth($enemy)");
    await screenshot(page, "mistake");

    const text = "Tower, (Targets, $enemy), Health($enemy), Transform($enemy)";
    await field(page, "Query").fill(text);
    await until(async () => {
        if ((await game.rpc("query", { text })).count <= 2) return false;
        await game.rpc("pause");
        return (await game.rpc("query", { text })).count > 2 || (await game.rpc("resume")).paused;
    });
    const { items } = await game.rpc("query", { text });
    const healths = items.map(({ cells }) => `now ${cells[1].value.now}, most ${cells[1].value.most}`);
    await until(async () => (await page.locator("td:nth-child(4)").allTextContents()).join() === healths.join());
    assert.deepEqual(await page.locator("th").allInnerTexts(), [
        "$this",
        "$enemy",
        "Tower",
        "Health($enemy)",
        "Transform($enemy)",
    ]);

    await page.locator("td:nth-child(2) a").first().click();
    const verdicts = page.getByRole("region", { name: "Matching systems" });
    await verdicts.locator(".verdict", { hasText: "targeting" }).getByText("lacks Weapon").waitFor();
    await verdicts.locator(".verdict.matches", { hasText: "pathing" }).waitFor();
    await screenshot(page, "queries");
});

test("the game goes back 60 frames, shows what differs, and plays the same again", async (t) => {
    const game = await towers(t);
    const page = await open(t, game, dark);
    await until(async () => (await game.rpc("status")).frame > 70);
    await page.getByRole("link", { name: "Time" }).click();
    await page.getByRole("button", { name: "Pause" }).click();
    await page.getByRole("button", { name: "Resume" }).waitFor();
    assert.equal(await page.locator("footer :focus").textContent(), "Resume");
    const { frame } = await game.rpc("status");
    const hash = await game.rpc("hash");

    await field(page, "Back 60 frames").click();
    await page.getByText(", 60 back").waitFor();
    const tick = page.getByRole("row").filter({ hasText: "Match.tick" });
    await until(
        async () => (await tick.locator(".before, .after").allTextContents()).join() === `${frame - 60},${frame}`,
    );
    assert.notEqual(await game.rpc("hash"), hash);
    await screenshot(page, "time");

    const slider = await field(page, "Frame").boundingBox();
    await page.mouse.move(slider.x + slider.width / 2, slider.y + slider.height / 2);
    await page.mouse.down();
    await page.mouse.move(slider.x + slider.width + 20, slider.y, { steps: 10 });
    await page.mouse.up();
    await until(async () => (await game.rpc("hash")) === hash);

    await page.keyboard.press(".");
    await until(async () => (await game.rpc("status")).last === frame + 1);
    await page.keyboard.press("<");
    await page.getByRole("button", { name: "Go on from here" }).click();
    await until(async () => (await game.rpc("status")).frame > frame + 1);
    await game.rpc("goto", { frame });
    assert.equal(await game.rpc("hash"), hash);
});

test("the systems have a chart and a switch each, and the memory its tables", async (t) => {
    const game = await towers(t);
    const page = await open(t, game, dark);
    await page.getByRole("link", { name: "Systems" }).click();
    await page.getByText(/The last \d+ frames/).waitFor();
    assert.deepEqual(await page.locator(".together .system").allTextContents(), ["fading", "slowing"]);
    assert.equal(await page.locator("svg path").count(), await page.getByRole("switch").count());
    await screenshot(page, "systems");
    await page.getByRole("switch", { name: "pathing" }).click();
    await until(async () => !(await game.rpc("systems")).items.find(({ name }) => name === "pathing").enabled);

    await field(page, "The light theme").click();
    await page.getByRole("link", { name: "Memory" }).click();
    await page.getByRole("region", { name: "Tables" }).getByText("HealthBar").first().waitFor();
    await page.getByRole("region", { name: "Sparse sets" }).getByText("(ChildOf, *)").waitFor();
    await page.getByRole("region", { name: "Fragmentation" }).getByText("Weapon").waitFor();
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).colorScheme), "light");
    await screenshot(page, "memory");
});

test("the page says when the game has gone away, and comes back with it", async (t) => {
    const token = "0123456789abcdef";
    const game = await towers(t, "--token", token);
    const page = await open(t, game);
    const banner = page.locator(".banner");
    const restart = async (old, ...args) => {
        old.child.kill("SIGKILL");
        await old.ended;
        await banner.getByText("has gone away").waitFor();
        await screenshot(page, "gone");
        return towers(t, "--port", game.url.port, ...args);
    };

    await field(page, "Search").focus();
    game.child.kill("SIGSTOP");
    await banner.getByText("is not answering").waitFor();
    game.child.kill("SIGCONT");
    await banner.waitFor({ state: "detached" });
    assert.equal(await page.locator(".search:focus").count(), 1);

    const second = await restart(game, "--token", token);
    await banner.waitFor({ state: "detached" });

    const third = await restart(second);
    await banner.getByText("a new token").waitFor();
    const other = await page.context().newPage();
    await other.goto(third.url.href);
    await page.waitForURL(third.url.href);
    await page.getByRole("treeitem").first().waitFor();

    // A page that is out of sight asks nothing, so it hears of the new token before it needs that.
    const asleep = await hold(other, ({ method }) => method === "status");
    await until(() => asleep.held.length);
    const fourth = await restart(third);
    await page.goto(fourth.url.href);
    await page.getByRole("treeitem").first().waitFor();
    asleep.release();
    await other.waitForURL(fourth.url.href);
});

test("the game outlives the loss of its base", async (t) => {
    const game = await towers(t);
    await game.rpc("destroy", { entity: "base" });
    const { frame } = await game.rpc("status");
    await until(async () => (await game.rpc("status")).frame > frame + 5);
});
