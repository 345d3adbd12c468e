// Holds one figure against another by the rules of package compare. The browser
// tests check that both give the same verdicts.

/**
 * @typedef {{name: string, order: number, title: string, unit: string, scale: number, better: number, case: string,
 *   suite: string, clock: string, basis: string, cohort: string, barred: string,
 *   run: number, value: number, n?: number, mean?: number, variance?: number}} Figure
 */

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

/** @param {Figure} a @param {Figure} b @returns {boolean} within 2%, or no difference by Welch's test */
function isTie(a, b) {
  if (Math.abs(a.value - b.value) <= 0.02 * Math.max(Math.abs(a.value), Math.abs(b.value)) * (1 + 1e-9)) return true;
  if (!a.n || !b.n || a.variance + b.variance === 0) return false;
  const [x, y] = [a.variance / a.n, b.variance / b.n];
  const df = (x + y) ** 2 / (x ** 2 / (a.n - 1) + y ** 2 / (b.n - 1));
  return pValue((a.mean - b.mean) / Math.sqrt(x + y), df) >= 0.05;
}

/** @param {Figure} figure @param {Figure} reference @returns {string} why they may not be compared, or "" */
function obstacle(figure, reference) {
  if (factSlug("workload", figure.run) !== factSlug("workload", reference.run)) return "other workload";
  if (figure.cohort === reference.cohort) return figure.barred || (reference.barred && `reference: ${reference.barred}`);
  if (figure.name === "quality_pct") return "other suite";
  return figure.clock === reference.clock ? "other statistic" : "other clock";
}

/** @param {number} change @returns {string} such as "+17.6" */
function signed(change) {
  const text = Math.abs(change).toFixed(1);
  if (text === "0.0") return "±0.0";
  return (change < 0 ? "−" : "+") + text;
}

/** @param {Figure} figure @param {Figure} reference @returns {{outcome: string, text: string}} */
function judge(figure, reference) {
  const reason = obstacle(figure, reference);
  if (reason) return { outcome: "tied", text: `not comparable: ${reason}` };
  const ahead = (figure.value - reference.value) * figure.better > 0 ? "better" : "worse";
  const outcome = isTie(figure, reference) ? "tied" : ahead;
  if (figure.unit === "%") return { outcome, text: `${signed(figure.value - reference.value)} points, ${outcome}` };
  if (figure.value <= 0 || reference.value <= 0) return { outcome, text: outcome };
  return { outcome, text: `${formatRatio((figure.value / reference.value) ** figure.better)}, ${outcome}` };
}
