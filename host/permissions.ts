/** What Deno lets this process do. Asking never prompts the user. */

export function mayUse(what: Deno.PermissionDescriptor): boolean {
  return Deno.permissions.querySync(what).state === "granted";
}

export function mayRead(path: string | URL): boolean {
  return mayUse({ name: "read", path });
}
