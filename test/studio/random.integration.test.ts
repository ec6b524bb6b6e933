// Two people label, import, rule, undo and reload at random, while the server is killed.
import Sqlite from "libsql";
import { expect, test } from "vitest";
import { seededRandom } from "../../src/core/util/random.ts";
import { useChromium } from "../support/browser.ts";
import { scratch } from "../support/cli.ts";
import { button, choose, go, press, soon } from "../support/page.ts";
import { client, foodPosts, jsonLines, startCommand } from "../support/studio.ts";

const visit = useChromium();
const SEED = Number(process.env.SEED ?? 1);
const STEPS = 45;
const KILLS = 3;

/** The post on show, and the marks of the editor and of each rival reading, as the person sees them. */
function onShow(page) {
  return page.evaluate(() => {
    const editor = document.querySelector("main .editor .post");
    const marksOf = (post) => {
      let start = 0;
      return [...post.childNodes].flatMap((node) => {
        const span = { start, end: start + node.textContent.length, label: node.dataset?.caption?.split(" ")[0] };
        start = span.end;
        return span.label ? [span] : [];
      });
    };
    const rivals = [...document.querySelectorAll("main .reading .post")].map(marksOf);
    return editor && { text: editor.textContent, marks: marksOf(editor), rivals };
  });
}

test(`no acknowledged label is lost, and none is stored unseen (seed ${SEED})`, { timeout: 900_000 }, async () => {
  const path = scratch()("team.studio");
  const start = (port) => startCommand(["studio", path, "--port", port, "--manual"]);
  let server = await start("0");
  const { url } = server;
  const posts = foodPosts(40);
  await client(url).upload(
    "import",
    "first.jsonl",
    jsonLines(posts.slice(0, 32).map((post, at) => (at < 12 ? post : { text: post.text }))),
  );

  /** What each person was shown as they saved, as "person kind-of-deed text entities". */
  const meant = new Set();
  const sent = new Map();
  const acknowledged = new Set();
  /** Saves that someone asked to have undone, and changes likewise. */
  const undone = new Set();
  const discarded = new Set();
  let up = Promise.resolve();
  let steps = 0;
  let down = false;
  /** How long to wait for the page to show the server's answer. */
  const patience = () => ({ timeout: down ? 300 : 10_000 });

  async function work(person, order, seed) {
    const random = seededRandom(seed);
    const below = (count) => Math.floor(random() * count);
    const page = await visit(`${url}/#label`, { "mixtag.person": person, "mixtag.order": order });
    page.on("dialog", (dialog) => dialog.accept());
    page.on("request", (request) => {
      const change = /history\/(\d+)/.exec(request.url());
      if (change) undone.add(Number(change[1]));
      if (!request.url().includes("/saves")) return;
      const save = request.postDataJSON();
      if (save.kind === "undo") undone.add(save.base);
      else sent.set(save.id, save);
    });
    page.on(
      "response",
      (reply) => reply.ok() && reply.url().includes("/saves") && acknowledged.add(reply.request().postDataJSON().id),
    );
    /** A control may be disabled or gone, as when the server is down. */
    const attempt = (locator) =>
      locator.click(patience()).then(
        () => true,
        () => false,
      );
    const mean = ({ text }, entities) => meant.add(JSON.stringify([person, text, entities]));

    async function atPost(view, act) {
      await go(page, view);
      await page
        .waitForFunction(
          () => !/Fetching|Comparing/.test(document.querySelector("main").textContent),
          undefined,
          patience(),
        )
        .catch(() => {});
      if (await onShow(page)) await act();
    }
    async function label() {
      await press(page, `Escape ${"→ ".repeat(1 + below(4))}${6 + below(2)}`);
      const post = await onShow(page);
      mean(post, post.marks);
      if (below(3)) await press(page, "Enter");
      else await button(page, /^(Accept|Settle)/).dblclick();
    }
    async function rule() {
      const post = await onShow(page);
      if (post.rivals.length === 0) return label();
      const at = below(post.rivals.length);
      mean(post, post.rivals[at]);
      await button(page, "Use this").nth(at).dblclick();
    }
    async function answerConflict() {
      const id = /post (\d+) was not saved/.exec(await page.locator(".top").textContent())?.[1];
      if (!id || (below(2) && (await attempt(button(page, "Save mine instead"))))) return !!id;
      discarded.add(`${person} ${id}`);
      return attempt(button(page, /Discard mine|Dismiss/));
    }
    const actions = [
      ...Array(4).fill(() => atPost("Label", label)),
      () => atPost("Label", () => press(page, "b").then(label)),
      () => atPost("Label", () => press(page, "s")),
      () => atPost("Label", () => press(page, "u")),
      ...Array(3).fill(() => atPost("Agree", rule)),
      () => atPost("Agree", () => press(page, "u")),
      ...Array(2).fill(async () => {
        await go(page, "Label");
        await button(page, "Search").click();
        await page.getByLabel("Text or post number").fill("");
        if (await attempt(button(page, "Open").nth(below(4))))
          await page
            .getByRole("dialog")
            .waitFor({ state: "detached", ...patience() })
            .catch(() => {});
        await press(page, "Escape");
        await page.getByRole("dialog").waitFor({ state: "detached" });
        await atPost("Label", label);
      }),
      async () => {
        const from = below(12) + 28 * below(2);
        await choose(
          page,
          "more.jsonl",
          jsonLines(
            posts.slice(from, from + 4).map(({ text, entities }) => ({ text, entities: entities.slice(below(2)) })),
          ),
        );
        await attempt(button(page, /^Import$/));
      },
      async () => {
        await go(page, "History");
        // Without the first import there would be little left to label.
        const entries = page.getByRole("listitem").filter({ hasNotText: "first.jsonl" });
        await attempt(button(entries, /Undo|Redo/).nth(below(2)));
      },
      () =>
        expect
          .poll(
            async () => {
              await up;
              await page.reload();
              return page.getByRole("navigation").waitFor({ timeout: 3000 });
            },
            { timeout: 60_000 },
          )
          .toBeUndefined(),
    ];
    for (let step = 0; step < STEPS; step++) {
      await actions[below(actions.length)]();
      await answerConflict();
      if (++steps % Math.ceil((2 * STEPS) / (KILLS + 1)) === 0 && steps < 2 * STEPS) {
        up = up
          .then(() => {
            down = true;
            return server.stop("SIGKILL");
          })
          .then(async () => {
            server = await start(new URL(url).port);
            down = false;
          });
      }
    }
    return async () => {
      await answerConflict();
      return page.evaluate(() => Object.keys(localStorage).filter((key) => key.includes("outbox")).length);
    };
  }
  const waiting = await Promise.all([work("Ann", "imported", SEED), work("Bo", "random", SEED + 1000)]);
  await up;
  for (const unsent of waiting) await soon(unsent).toBe(0);
  const exported = await (await client(url).download("export/corpus")).text();
  await server.stop("SIGKILL");

  const file = new Sqlite(path);
  const rows = file
    .prepare(
      `SELECT saves.*, document ->> 'text' AS text, undone_by, changes.kind = 'import' AS imported
       FROM saves JOIN posts ON posts.id = post JOIN changes ON changes.id = change ORDER BY sequence`,
    )
    .all();
  const byHand = rows.filter(({ imported }) => !imported);
  const count = (test) => byHand.filter(test).length;
  expect(
    Math.min(
      count(({ kind }) => kind === "label"),
      count(({ kind }) => kind === "ruling"),
    ),
  ).toBeGreaterThan(1);
  expect(count(({ undone_by }) => undone_by !== null)).toBeGreaterThan(0);

  for (const [id, { post, person, kind, entities }] of sent) {
    const row = byHand.find((other) => other.id === id);
    if (row || acknowledged.has(id))
      expect(row).toMatchObject({ post, person, kind, entities: JSON.stringify(entities) });
    else
      expect(discarded.has(`${person} ${post}`) || undone.has(id), `${id} was neither stored nor given up`).toBe(true);
  }
  const slotOf = ({ post, kind, person }) => `${post} ${kind === "ruling" ? "" : person}`;
  const standing = new Map(rows.filter((row) => row.undone_by === null).map((row) => [slotOf(row), row]));
  for (const row of byHand) {
    if (row.kind !== "skip") expect(meant).toContain(JSON.stringify([row.person, row.text, JSON.parse(row.entities)]));
    if (row.undone_by !== null) expect(undone.has(row.id) || undone.has(row.change)).toBe(true);
    expect(row.current).toBe(Number(standing.get(slotOf(row)) === row));
  }

  // The export holds just the posts on which the last ruling and all labels after it agree.
  const readings = new Map();
  for (const { text, kind, entities } of [...standing.values()].sort((a, b) => a.sequence - b.sequence)) {
    if (kind !== "skip")
      readings.set(text, new Set([...(kind === "label" ? (readings.get(text) ?? []) : []), entities]));
  }
  const agreed = [...readings].filter(([, all]) => all.size === 1).map(([text, [json]]) => [text, JSON.parse(json)]);
  const written = exported
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(Object.fromEntries(written.map(({ text, entities }) => [text, entities]))).toMatchObject(
    Object.fromEntries(agreed),
  );
  expect(written).toHaveLength(agreed.length);
  expect(file.prepare("PRAGMA integrity_check").raw().all()).toEqual([["ok"]]);
});
