import {
  Disposable,
  type Event,
  EventEmitter,
  type FileChangeEvent,
  FileChangeType,
  type FileStat,
  FileSystemError,
  type FileSystemProvider,
  FileType,
  type Uri,
} from 'vscode';

/** Rendered charts as read-only files. VS Code reopens those after a restart, unlike a content provider's documents. */
export class RenderedCharts implements FileSystemProvider {
  private readonly changed = new EventEmitter<FileChangeEvent[]>();
  private changedAt = Date.now();

  readonly onDidChangeFile: Event<FileChangeEvent[]> = this.changed.event;

  constructor(private readonly textOf: (uri: Uri) => Promise<string>) {}

  reload(uri: Uri): void {
    this.changedAt = Math.max(Date.now(), this.changedAt + 1);
    this.changed.fire([{ type: FileChangeType.Changed, uri }]);
  }

  stat(): FileStat {
    return { type: FileType.File, ctime: 0, mtime: this.changedAt, size: 0 };
  }

  async readFile(uri: Uri): Promise<Uint8Array> {
    return Buffer.from(await this.textOf(uri));
  }

  watch(): Disposable {
    return Disposable.from();
  }

  readDirectory(): [] {
    return [];
  }

  createDirectory = refuse;
  writeFile = refuse;
  delete = refuse;
  rename = refuse;
}

function refuse(uri: Uri): never {
  throw FileSystemError.NoPermissions(uri);
}
