/** Integration by Algebrite. */
const algebrite = require("algebrite");
const { Refusal } = require("./refusal.cjs");

exports.integrate = (integrand) => {
  const answer = algebrite.run(`integral(${integrand}, x)`);
  if (answer.includes("could not find a solution")) throw new Refusal("left unevaluated");
  // Algebrite returns its errors as text.
  if (answer.includes("Stop:")) throw new Error(answer);
  return answer;
};

exports.versions = () => ({ algebrite: require("algebrite/package.json").version });
