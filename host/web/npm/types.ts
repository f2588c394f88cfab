/** Praise, a complaint, or no verdict. */
export type Polarity = "positive" | "negative" | "neutral";

/** Some words of a text. Offsets count UTF-16 code units, so `text.slice(start, end)` is `term`. */
export interface Term {
  term: string;
  start: number;
  end: number;
}

/** A thing that a review speaks of, and its verdict. */
export interface Aspect extends Term {
  polarity: Polarity;
  /** From 0 to 1. */
  confidence: number;
}

/** One praise or complaint, by its words. Words that judge two things are two opinions. */
export interface Opinion extends Term {
  polarity: Polarity;
  /** From 0 to 1. */
  confidence: number;
  /** One of the model's topics, such as "refunds". */
  topic: string;
  /** What it is about, if the text names that. */
  aspect: Term | null;
}

/** All that a model finds in one review, in order. */
export interface Answer {
  /** Its tag, such as "en". A review too short to tell takes that of most others in its batch. */
  language: string;
  aspects: Aspect[];
  opinions: Opinion[];
}

export interface ModelInfo {
  name: string;
  /** It tells one model from another. */
  checksum: string;
  /** The instruction set that runs it. */
  kernel: string;
  /** There are none if it finds only aspects. */
  topics: string[];
  /** The tags of the languages that it reads, such as "en". There are none if it does not say. */
  languages: string[];
}

/** An export of reviews. Its name's extension tells its format, and messages quote the name. */
export interface Export {
  name: string;
  contents: Uint8Array | ArrayBuffer | string;
}

/** The options of `tagtone report`. A column is given by its name, or by its number from "1". */
export interface ReportOptions {
  /** The columns that make up a review. By default they are found. */
  columns?: string[];
  /** The column whose values are compared, or "file" to compare the files. */
  by?: string;
  /** The column of dates. One is looked for unless this or `noDate` is given. */
  date?: string;
  noDate?: boolean;
  dateOrder?: "dmy" | "mdy" | "ymd";
  period?: "day" | "week" | "month" | "quarter" | "year";
  /** The column of ratings, likewise. */
  rating?: string;
  noRating?: boolean;
  /** Your own topics, in lines such as "luggage: bag, lost my suitcase". */
  topics?: string;
  /** Aspects to count as one, in lines such as "battery: battery life, charge". */
  merge?: string;
  title?: string;
  minConfidence?: number;
  keepMarkup?: boolean;
  /** The language of every review, such as "es". Without it each review's is found. */
  language?: string;
  inputFormat?: "txt" | "csv" | "xlsx" | "json" | "jsonl";
  encoding?: string;
  delimiter?: string;
  noQuotes?: boolean;
  headerLine?: number;
  noHeader?: boolean;
  sheet?: string;
  list?: string;
  skipErrors?: boolean;
}

/** What reading the files found. */
export interface Reading {
  reviews: number;
  /** The reviews that do not look English, the commonest language first. */
  otherLanguages: { language: string; tag: string; reviews: number }[];
  /** What the result may lack, such as a skipped row. */
  warnings: string[];
}

/** What `tagtone report` writes. */
export interface Report extends Reading {
  /** A page that works offline. */
  html: string;
  /** All its figures, for `JSON.parse`. */
  json: string;
  findingsCsv: string;
  aspectsCsv: string;
}

/** Every call works on the caller's thread. */
export interface Model {
  readonly info: ModelInfo;
  /** What one review says. */
  analyze(text: string): Answer;
  /** The same for each review, a little faster. */
  analyzeBatch(texts: readonly string[]): Answer[];
  /** The verdict on a term's first mention, or `null` if the review does not mention it. */
  polarity(text: string, term: string): Aspect | null;
  /** Ranks what these exports praise and fault. A bad file throws the command's message. */
  report(files: Export | readonly Export[], options?: ReportOptions): Report;
  /** Gives back its memory at once, which the garbage collector would do later. */
  free(): void;
}
