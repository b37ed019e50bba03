// How a topic's stability is shown. The bands are those that docs/how-to/topics.md explains.

const STABILITY_BANDS = [
  { least: 0.8, meaning: "it nearly always comes back" },
  { least: 0.6, meaning: "its theme comes back, but its borders move" },
  { least: -Infinity, meaning: "it is often split, merged or missing", isLow: true },
];

// By the number as it is shown, so that two topics at 0.80 are described alike.
const bandOf = (stability) => STABILITY_BANDS.find(({ least }) => Number(stability.toFixed(2)) >= least);

const explainStability = (stability) =>
  `stability ${stability.toFixed(2)}: with other seeds, ${bandOf(stability).meaning}`;

function stabilityMeter(stability) {
  const meter = html("span", { class: "number stability" });
  if (stability === null) return meter;
  meter.classList.toggle("low", bandOf(stability).isLow === true);
  return filled(meter, { style: `--level:${100 * stability}%` }, [stability.toFixed(2)]);
}
