"use strict";
// Words, labels and documents enter the page only as text nodes, through `append`.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const topics = data.topics.map((topic, number) => ({ ...topic, number, marks: [] }));
const bySize = [...topics].sort((a, b) => b.share - a.share);
const whole = (number) => number.toLocaleString("en");
const percent = (share) => `${(100 * share).toFixed(share < 0.001 ? 2 : 1)}%`;
let chosen = bySize[0];

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS(byId("map").namespaceURI, tag), attributes, children);

const rankedWords = (topic) => topic.rankings[byId("relevance").value].map((i) => topic.words[i]);
const describe = (topic) =>
  topic.label ?? (rankedWords(topic).slice(0, 7).map(([word]) => word).join(", ") || "(empty)");

function selectable(topic, element) {
  element.addEventListener("click", () => choose(topic));
  topic.marks.push(element);
  return element;
}

function placeCircles(width, height) {
  const scales = [width, height].map((length, axis) => {
    const values = topics.map((topic) => topic.place[axis]);
    const low = Math.min(...values), span = Math.max(...values) - low;
    return (value) => length * (span > 1e-3 ? 0.08 + (0.84 * (value - low)) / span : 0.5);
  });
  const area = 0.2 * width * height;
  const circles = bySize.map((topic) => ({
    topic,
    x: scales[0](topic.place[0]),
    y: scales[1](topic.place[1]),
    r: Math.max(1.5, Math.sqrt((area * topic.share) / Math.PI)),
  }));
  // Overlapping circles are nudged apart, unless there are too many to read anyway.
  for (let round = 0; round < (circles.length <= 400 ? 200 : 0); round++) {
    circles.forEach((a, i) => {
      for (let j = 0; j < i; j++) nudge(a, circles[j], i + j);
      a.x = Math.min(Math.max(a.x, a.r + 2), width - a.r - 2);
      a.y = Math.min(Math.max(a.y, a.r + 2), height - a.r - 2);
    });
  }
  return circles;
}

function nudge(a, b, spareAngle) {
  const dx = a.x - b.x, dy = a.y - b.y, distance = Math.sqrt(dx * dx + dy * dy);
  const push = (a.r + b.r + 2 - distance) / 4;
  if (push <= 0) return;
  const angle = distance > 0 ? Math.atan2(dy, dx) : spareAngle;
  for (const [circle, sign] of [[a, 1], [b, -1]]) {
    circle.x += sign * push * Math.cos(angle);
    circle.y += sign * push * Math.sin(angle);
  }
}

function drawMap() {
  for (const { topic, x, y, r } of placeCircles(520, 400)) {
    const fits = r >= 3 + 2.5 * String(topic.number).length;
    const mark = svg("g", { transform: `translate(${x} ${y})`, "data-topic": topic.number },
      svg("title", {}, `${topic.number}: ${describe(topic)}`),
      svg("circle", { r }),
      svg("text", {}, fits ? topic.number : ""));
    byId("map").append(selectable(topic, mark));
  }
}

function drawList() {
  for (const topic of bySize) {
    topic.caption = html("span", { class: "clipped" });
    topic.row = html("button", { "data-topic": topic.number },
      html("b", {}, topic.number), topic.caption, html("span", { class: "number" }, percent(topic.share)));
    byId("topics").append(selectable(topic, topic.row));
  }
}

function drawWords() {
  byId("weight").textContent = (byId("relevance").value / 10).toFixed(1);
  for (const topic of topics) topic.caption.textContent = describe(topic);
  const words = rankedWords(chosen), longest = Math.max(0.1, ...words.map(([, , overall]) => overall));
  byId("words").replaceChildren(...words.flatMap(([word, inside, overall]) => [
    html("span", { class: "clipped", title: word }, word),
    html("div", { class: "overall", style: `width:${(100 * overall) / longest}%` },
      html("div", { class: "inside", style: `width:${(100 * inside) / Math.max(0.1, overall)}%` })),
    html("span", { class: "number" }, `${whole(inside)} of ${whole(overall)}`),
  ]));
}

function drawDocuments() {
  byId("documents").replaceChildren(...chosen.documents.map(({ id, share, text }) =>
    html("article", {},
      html("p", { class: "note clipped" }, `${percent(share)} this topic · document ${id}`),
      html("blockquote", { dir: "auto" }, text))));
}

function ticks(low, high, smallest) {
  const rough = Math.max(smallest, (high - low) / 5), power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough), found = [];
  for (let i = Math.ceil(low / step); i * step <= high; i++) found.push(+(i * step).toPrecision(9));
  return found;
}

function drawTrace() {
  const values = data.trace.map(([, value]) => value), [lastSweep, lastValue] = data.trace.at(-1);
  const margin = (Math.max(...values) - Math.min(...values)) / 12 || 0.01;
  const low = Math.min(...values) - margin, high = Math.max(...values) + margin;
  const x = (sweep) => 48 + (456 * sweep) / lastSweep;
  const y = (value) => 146 - (130 * (value - low)) / (high - low);
  byId("trace").append(
    ...ticks(low, high, 1e-4).flatMap((value) => [
      svg("line", { x1: x(0), x2: x(lastSweep), y1: y(value), y2: y(value) }),
      svg("text", { x: x(0) - 6, y: y(value), "text-anchor": "end" }, value),
    ]),
    ...ticks(0, lastSweep, 1).map((sweep) =>
      svg("text", { x: x(sweep), y: 160, "text-anchor": "middle" }, whole(sweep))),
    svg("polyline", { points: data.trace.map(([sweep, value]) => `${x(sweep)},${y(value)}`).join(" ") }),
    svg("circle", { cx: x(lastSweep), cy: y(lastValue), r: 3 }),
    svg("text", { x: x(lastSweep), y: y(lastValue) - 12, "text-anchor": "end" }, lastValue.toFixed(3)));
}

function choose(topic) {
  for (const mark of chosen.marks) mark.classList.remove("chosen");
  for (const mark of topic.marks) mark.classList.add("chosen");
  chosen = topic;
  byId("title").textContent = `Topic ${topic.number}` + (topic.label === null ? "" : `: ${topic.label}`);
  byId("share").textContent = `${percent(topic.share)} of the tokens`;
  const list = byId("topics"), top = topic.row.offsetTop;
  list.scrollTop = Math.min(Math.max(list.scrollTop, top + topic.row.offsetHeight - list.clientHeight), top);
  drawWords();
  drawDocuments();
}

function search() {
  const wanted = byId("search").value.trim().toLowerCase();
  for (const topic of topics) {
    const names = [topic.label ?? "", ...topic.words.map(([word]) => word)];
    const matches = names.some((name) => name.toLowerCase().includes(wanted));
    for (const mark of topic.marks) mark.classList.toggle("unmatched", !matches);
  }
}

byId("summary").textContent = [[topics.length, "topics"], [data.documents, "documents"],
  [data.tokens, "tokens"], [data.words, "words"]].filter(([count]) => count)
  .map(([count, what]) => `${whole(count)} ${what}`).join(" · ");
byId("wording").textContent = data.quoted ? "" : "Only the kept words; give the report the texts to quote them.";
byId("relevance").addEventListener("input", drawWords);
byId("search").addEventListener("input", search);
drawMap();
drawList();
drawTrace();
choose(chosen);
