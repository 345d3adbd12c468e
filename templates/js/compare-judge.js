// Holds one figure against another as compare.Value.Against does, in the words of
// show.Verdict. Any two runs can be chosen, so Go cannot supply the answers.
// site/vectors_test.go fails when the two disagree.

/**
 * The two-sided p-value of Student's t. With t = √df tan θ its density is
 * proportional to cos θ to the power df − 1, which the midpoint rule integrates.
 * @param {number} t @param {number} df
 */
function pValue(t, df) {
  const steps = 4000;
  const area = (from) => {
    const step = (Math.PI / 2 - from) / steps;
    let sum = 0;
    for (let i = 0; i < steps; i++) sum += Math.cos(from + (i + 0.5) * step) ** (df - 1);
    return sum * step;
  };
  return area(Math.atan(Math.abs(t) / Math.sqrt(df))) / area(0);
}

/** @param {Figure} a @param {Figure} b @returns {boolean} the middle ranges of repeats overlap, or Welch's test finds no difference */
function isNoisy(a, b) {
  if (a.repeats || b.repeats) return a.low <= b.high && b.low <= a.high;
  if (!a.n || !b.n || a.variance + b.variance === 0) return false;
  const [x, y] = [a.variance / a.n, b.variance / b.n];
  const df = (x + y) ** 2 / (x ** 2 / (a.n - 1) + y ** 2 / (b.n - 1));
  return pValue((a.mean - b.mean) / Math.sqrt(x + y), df) >= 0.05;
}

/** @param {Figure} figure @param {Figure} reference @returns {string} why they may not be compared, or "" */
function obstacle(figure, reference) {
  if (factSlug("workload", figure.run) !== factSlug("workload", reference.run)) return "other workload";
  if (figure.cohort === reference.cohort) return figure.barred || (reference.barred && `reference: ${reference.barred}`);
  if (figure.checks !== reference.checks) return "other suite";
  return figure.clock === reference.clock ? "other statistic" : "other clock";
}

/** @param {Figure} figure @param {Figure} reference @returns {string} for figures that have no ratio */
function changeOf(figure, reference) {
  if (figure.unit === "%") return `${formatSigned(figure.value - reference.value)} points`;
  if (reference.value === 0) return `${formatSigned(figure.value * figure.scale)} ${figure.unit}`;
  return `${formatSigned((figure.value / reference.value - 1) * 100)}%`;
}

/**
 * @typedef {{outcome: string, text: string, reason?: string, words?: string, ratio?: string}} Verdict
 * @param {Figure} figure @param {Figure} reference @returns {Verdict}
 */
function judge(figure, reference) {
  const reason = obstacle(figure, reference);
  if (reason) return { outcome: "incomparable", reason, text: `not comparable: ${reason}` };
  const ahead = (figure.value - reference.value) * figure.better > 0 ? "better" : "worse";
  const untied = isNoisy(figure, reference) ? "noisy" : ahead;
  const outcome = isTie(figure, reference) ? "tied" : untied;
  const words = outcome === "noisy" ? "too noisy to tell" : outcome;
  if (figure.unit === "%" || figure.value <= 0 || reference.value <= 0) return { outcome, text: `${changeOf(figure, reference)}, ${words}` };
  const ratio = formatRatio(figure.better > 0 ? figure.value / reference.value : reference.value / figure.value);
  return { outcome, words, ratio, text: `${ratio}, ${words}` };
}
