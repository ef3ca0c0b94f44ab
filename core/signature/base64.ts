/** Base64 (RFC 4648). The runtimes' lenient decoders skip what they cannot read; this refuses it. */

/** Standard base64, with padding. */
export function toBase64(bytes: Uint8Array): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/** The bytes of standard or URL-safe base64, padded or not. `undefined` for any other text. */
export function fromBase64(text: string): Uint8Array | undefined {
  const digits = /^([A-Za-z0-9+/]*|[\w-]*)={0,2}$/.exec(text)?.[1];
  if (digits === undefined || digits.length % 4 === 1) return undefined;
  if (digits !== text && text.length % 4 !== 0) return undefined;
  const binary = atob(digits.replaceAll("-", "+").replaceAll("_", "/"));
  return Uint8Array.from(binary, (character) => character.charCodeAt(0));
}
