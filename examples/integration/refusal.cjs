/** To `replay`, an error of this name is an honest "cannot". */
exports.Refusal = class extends Error {
  name = "Refusal";
};
