/** Tells the files that are packed last, and those that a review can pass without having seen. */
import { isForSecrets } from "../secrets/files.ts";

const GENERATED_NAME = new RegExp([
  String.raw`(\.lock|[-.]lock\.(json|ya?ml)|(^|/)go\.sum|\.min\.(js|css)|\.map|\.snap)$`,
  String.raw`(_pb2\.py|\.pb\.go|\.generated\.\w+)$`,
  "(^|/)(dist|vendor|node_modules|generated)/",
].join("|"));

/** Pictures, fonts, sound, documents and data. A program or an archive of programs is not here. */
const ASSET = new RegExp(
  String.raw`\.(png|jpe?g|gif|webp|avif|heic|bmp|tiff?|ico|icns|psd|woff2?|[ot]tf|eot|mp[34]|wav|` +
    String
      .raw`ogg|flac|mov|webm|pdf|docx|xlsx|pptx|od[tsp]|mo|bin|dat|db|sqlite3?|parquet|np[yz]|` +
    String.raw`h5|onnx|safetensors|pyc|DS_Store)$|(?<!\.tar)\.gz$`,
  "i",
);

/** What tools install or leave behind, if git is not told to ignore it. */
export const LEFT_BY_TOOLS =
  /^(.*?\/)??(node_modules|\.?venv|__pycache__|\.(pytest|mypy|ruff)_cache|\.idea|\.vscode)\//;
const NOTES =
  /(?<!(requirements|constraints)[\w-]{0,40}|CMakeLists)\.(txt|md|log|out|[ct]sv|orig|rej|bak|sw[op])$/i;

export function isGenerated(path: string, diff: string): boolean {
  return GENERATED_NAME.test(path) || /@generated|DO NOT EDIT/.test(diff.slice(0, 500));
}

/** Whether a file that was left out for `reason` may hold source, which a reviewer must see. */
export function mayBeSource({ path, reason }: { path: string; reason: string }): boolean {
  if (reason === "budget") return true;
  // direnv's file is a shell script, and one with no extension may be.
  if (isForSecrets(path)) return /(\.envrc|(^|(?<!\.aws)\/)(credentials|secrets?))$/.test(path);
  if (ASSET.test(path)) return false;
  return reason !== "untracked" || !(NOTES.test(path) || LEFT_BY_TOOLS.test(path));
}
