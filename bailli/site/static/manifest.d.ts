// The site's game.json, which bailli/site/publishing.py writes, and what the editor's engine sends.

export interface Manifest {
  edition: {
    name: string;
    digest: string;
    paths: string[];
    files: Record<string, string>;
    scenarios: Record<string, string>;
    has_editor: boolean;
  };
  /** The folder of Pyodide, from the first page. */
  pyodide: string;
  /** By the name that the table gives each. */
  pictures: Record<string, { name: string; address: string }>;
  /** By language, then by their English. */
  phrases: Record<string, Record<string, string>>;
}

export interface Diagnostic {
  file: string;
  line: number;
  column: number;
  end_line: number;
  end_column: number;
  severity: "error" | "warning";
  message: string;
  hint: string | null;
  notes: string[];
}

export interface Result {
  title: string;
  faults: Diagnostic[];
}
