/** Tells the files that must not be packed, and those that are packed last. */

const SECRET_NAME = new RegExp(
  "(^|/)(" + [
    String.raw`\.env(rc|\.(?!example$|sample$|template$)[^/]+)?`,
    String.raw`[^/]+\.(env|pem|key|p12|pfx|jks|keystore|ppk|tfvars|tfstate)`,
    "id_(rsa|dsa|ecdsa|ed25519)",
    String.raw`\.(netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials)`,
    String.raw`\.?(credentials|secrets?)(\.(json|ya?ml|toml|ini|txt|xml))?`,
  ].join("|") + ")$",
  "i",
);

/** A private key, or a token of AWS, GitHub, GitLab, Slack, Google, Stripe, OpenAI or Anthropic. */
const SECRET_TEXT = new RegExp([
  "-----BEGIN [A-Z ]{0,20}PRIVATE KEY",
  String.raw`\b(AKIA|ASIA)[A-Z\d]{16}\b`,
  String.raw`\b(gh[pousr]_|github_pat_|glpat-|xox[abprs]-|AIza|sk_live_)[\w-]{20}`,
  String.raw`(?<![\w-])sk-(ant-|proj-|[A-Za-z\d]{12})[\w-]{20}`,
].join("|"));

const GENERATED_NAME = new RegExp([
  String.raw`(\.lock|[-.]lock\.(json|ya?ml)|(^|/)go\.sum|\.min\.(js|css)|\.map|\.snap)$`,
  String.raw`(_pb2\.py|\.pb\.go|\.generated\.\w+)$`,
  "(^|/)(dist|vendor|node_modules|generated)/",
].join("|"));

export function holdsSecret(text: string, keys: string[]): boolean {
  return SECRET_TEXT.test(text) || keys.some((key) => text.includes(key));
}

export function looksSecret(path: string, text: string, keys: string[]): boolean {
  return SECRET_NAME.test(path) || holdsSecret(text, keys);
}

export function isGenerated(path: string, diff: string): boolean {
  return GENERATED_NAME.test(path) || /@generated|DO NOT EDIT/.test(diff.slice(0, 500));
}
