/** Integration by nerdamer. */
const nerdamer = require("nerdamer/all.js");
const { Refusal } = require("./refusal.cjs");

exports.integrate = (integrand) => {
  const answer = nerdamer(`integrate(${integrand}, x)`).toString();
  if (answer.includes("integrate(")) throw new Refusal("left unevaluated");
  return answer;
};

exports.versions = () => ({ nerdamer: require("nerdamer/package.json").version });
