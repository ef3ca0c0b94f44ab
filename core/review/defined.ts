/**
 * Tells a function that a file defines from a name that it only imports or binds, such as
 * `run = eval`, through which a probe's arguments would be code. It goes by the text, and errs towards no.
 */

const PYTHON_PROSE = /"""[^]*?"""|'''[^]*?'''|#.*/g;
const SCRIPT_PROSE = /^\s*\/\*[^]*?\*\/|^\s*\/\/.*/gm;

function inPython(source: string, name: string): boolean {
  const forms = String.raw`^[ \t]*((async +)?def +${name}|class +${name}|${name} *= *lambda)`;
  return new RegExp(String.raw`${forms}[ (:\[]`, "m").test(source);
}

function inScript(source: string, name: string): boolean {
  const written = String.raw`(?:[^;\n]{0,300}?(=>|\bfunction\b|\bclass\b)|\s*(async\s*)?[(<])`;
  const forms = [
    String.raw`\b(function[\s*]+|class\s+)${name}[\s(<{]`,
    String.raw`(?<![\w$])${name}\s*[=:]${written}`,
    String.raw`(^|[{,}])[ \t]*((static|async|get|public) +)*${name}(<.*>)?\((.*\)\s*[:{]|\s*$)`,
    ...name === "default" ? [String.raw`(\bexport\s+default|\bmodule\.exports\s*=)${written}`] : [],
  ];
  return new RegExp(forms.join("|"), "m").test(source);
}

/** The name inside a script of what it exports as `name`. */
function localName(source: string, name: string): string {
  const forms = name === "default"
    ? String.raw`(?:\bexport\s+default|\bmodule\.exports\s*=)\s*(\w+);?\s*$|\b(\w+) as default\b`
    : String.raw`\b(\w+) as ${name}\s*[,}]`;
  return new RegExp(forms, "m").exec(source)?.slice(1).find(Boolean) ?? name;
}

/** `name` is a function, or `Class.method`. */
export function defines(path: string, source: string, name: string): boolean {
  if (!/^[\p{ID_Continue}$]+(\.[\p{ID_Continue}$]+)?$/u.test(name)) return false;
  const python = path.endsWith(".py");
  const code = source.replace(python ? PYTHON_PROSE : SCRIPT_PROSE, "");
  return name.replaceAll("$", "\\$").split(".").every((part) =>
    python ? inPython(code, part) : inScript(code, localName(code, part))
  );
}
