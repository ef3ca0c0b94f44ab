/** The formats of a result. */

/** A report format, or `json` for the receipt alone. */
export type Format = "text" | "json" | "markdown" | "junit" | "html";

interface FormatFacts {
  extension: string;
  mediaType: string;
  /** How many of the metrics that agree it lists, unless all are asked for. */
  agreeing: number;
}

export const FORMATS: Record<Format, FormatFacts> = {
  text: { extension: ".txt", mediaType: "text/plain", agreeing: 20 },
  json: { extension: ".json", mediaType: "application/json", agreeing: 0 },
  markdown: { extension: ".md", mediaType: "text/markdown", agreeing: 50 },
  junit: { extension: ".xml", mediaType: "application/xml", agreeing: Infinity },
  html: { extension: ".html", mediaType: "text/html", agreeing: 2000 },
};

export const FORMAT_NAMES = Object.keys(FORMATS) as Format[];
