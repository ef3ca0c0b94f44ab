/** What a file's name says of its text. */

const CODE = new RegExp(
  String.raw`\.([cm]?[jt]sx?|pyi?|rb|go|rs|java|kts?|scala|swift|[ch](c|pp|xx)?|cs|php|lua|dart|` +
    String.raw`exs?|erl|hs|ml|lean|jl|r|pl|zig|vue|svelte|sql|proto|graphql|tf|gradle|groovy)$`,
  "i",
);

const SETTINGS =
  /\.(ya?ml|ini|cfg|cnf|conf|toml|properties|env|(ba|z)?sh)$|(^|\/)(\.env|(Docker|Make)file)[^/]*$/i;

const SECRETS_ONLY = new RegExp(
  "(^|/)(" + [
    String.raw`\.env(rc|\.(?!example$|sample$|template$)[^/]+)?`,
    String.raw`[^/]+\.(env|pem|key|p12|pfx|jks|keystore|ppk|tfvars|tfstate)`,
    "id_(rsa|dsa|ecdsa|ed25519)",
    String.raw`\.[\w-]*(token|password|api_?key)|[\w-]*(token|password|api_?key)\.txt`,
    String.raw`\.(netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials)`,
    String.raw`\.?(credentials|secrets?)(\.(json|ya?ml|toml|ini|txt|xml))?`,
  ].join("|") + ")$",
  "i",
);

/** In these folders, a file called `secrets` is a workflow, a template or a script. */
const ABOUT_SECRETS =
  /(^|\/)((\.github\/\w+|templates)\/\w+\.ya?ml|(bin|scripts)\/(secrets?|credentials))$/;

/** Whether it is a program, in which a value without quotes is a name. */
export function isCode(path: string): boolean {
  return CODE.test(path);
}

/** Whether a value without quotes is meant as it stands. */
export function isSettings(path: string): boolean {
  return !isCode(path) && (SETTINGS.test(path) || SECRETS_ONLY.test(path));
}

/** Whether any of its values may be a secret, so that masking some would not make it safe. */
export function isForSecrets(path: string): boolean {
  return SECRETS_ONLY.test(path) && !ABOUT_SECRETS.test(path);
}
