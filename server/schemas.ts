export const SCHEMAS: Record<string, object> = {};
