import type { ObjectEdit } from '../findings/fix';
import type { Json, Pointer } from '../json';
import type { Manifest, ManifestFile, Span } from '../manifest/manifest';
import { lastAtOrBefore } from '../manifest/positions';
import type { KubeObject, ObjectId } from '../object';
import type { Revision } from '../revisions';
import type { UnknownFields } from './unknown-fields';

/** Where a part of an object is written, or else its nearest ancestor. */
export interface Location {
  file: string;
  text: string;
  anchor: Span;
  /** The manifest or strategic patch to edit, where there is one. */
  manifest?: Manifest;
  /** The part that was asked for, as `manifest` would spell it, whether or not it is there yet. */
  pointer?: Pointer;
  /** Set where it is a line of a values file. */
  value?: WrittenValue;
}

/** A value that templates read, as one file has it. */
export interface WrittenValue {
  pointer: Pointer;
  /** The value itself, where the field that was asked about shows it. It can be a Secret's. */
  inField?: Json;
  /** What it was when the set was applied, if it has changed since and that may be shown. */
  former?: Json;
}

/** An object to check. Its parts can come from several files. */
export interface RenderedObject {
  object: KubeObject;
  /** The file that declares it. */
  file: string;
  /** The line that the user would change. */
  locate(pointer: Pointer): Location;
  /** The other lines that have a say in a field, such as the base's under a patch. */
  relatedTo?(pointer: Pointer): Location[];
  /** Its YAML as kustomize has printed it. */
  printed?: string;
  /** False where an edit would copy into a file what is set elsewhere. */
  allows?(edit: ObjectEdit): boolean;
  /** Set where a template writes it. All the lines of `relatedTo` then feed the field, and none is overridden. */
  isTemplated?: boolean;
  /** The fields that differ at every render. */
  volatile?: readonly Pointer[];
  unknown?: UnknownFields;
  /** The fields into which a Secret's value has been substituted. */
  secretFields?: readonly Pointer[];
}

/** Something that could not be read or rendered. */
export interface Problem extends Location {
  message: string;
  /** Set where the tool will refuse the whole set for it. */
  isRefusal?: boolean;
  /** Set where it comes of a cluster that cannot be reached, which no rule can silence. */
  isOutage?: boolean;
}

/** A field of a rendered object, and the text that stands for it. */
export interface Field {
  rendered: RenderedObject;
  pointer: Pointer;
  span: Span;
}

/** The way from files to objects. `RenderedObject.locate` is the way back. */
export interface SourceMap {
  /** A patch can stand for a field of many objects. */
  fieldsAt(file: string, offset: number): Field[];
  /** The objects that a file declares or changes. */
  objectsFrom(file: string): readonly RenderedObject[];
  /** The line that leaves an object out. `formerFile` used to declare it. */
  omissionOf?(id: ObjectId, formerFile: string | undefined): Location | undefined;
}

/** Completes a source map where that takes further renders. */
export interface Tracing {
  /** Advances when the map has grown. */
  revision: Revision;
  /** Renders now, or with `later` once the user has stopped typing. `all` is every field, as for blame. */
  trace(wanted: Wanted | 'all', when: 'now' | 'later'): Promise<void>;
  /** The value at an offset of a values file or a template, and what depends on it. */
  valueAt(file: string, offset: number): Promise<TracedValue | undefined>;
}

export interface Wanted {
  /** Those with findings. The empty pointer stands for a whole object. */
  fields: readonly Omit<Field, 'span'>[];
  hasRemovals: boolean;
}

export interface TracedValue {
  pointer: Pointer;
  span: Span;
  fields: readonly Omit<Field, 'span'>[];
  /** The objects that another value would take out of the set, and those that it would bring in. */
  keepsIn: readonly ObjectId[];
  keepsOut: readonly ObjectId[];
  /** What outranks this line: a file, or the values that the release has stored. */
  overriddenBy?: { file?: string };
  /** Set for a map or list, of whose values only those that show in a field are followed. */
  isParent: boolean;
  /** Set where the chart does not render with another value, so that nothing could be compared. */
  isUntraceable?: boolean;
}

/** What a set's files amount to. With any problem, objects may be missing from it. */
export interface Rendered extends SourceMap {
  objects: readonly RenderedObject[];
  problems: readonly Problem[];
  /** The files that hold no manifest. */
  passedOver?: readonly string[];
  /** Set where it was rendered for a document. */
  shown?: Shown;
  tracing?: Tracing;
  /** Texts that have reached it from a Secret, and that no output may show, whichever object holds them. */
  secrets?: readonly string[];
}

/** The text of a document that shows a render, and the template behind each part of it. */
export interface Shown {
  text: string;
  templates: { file: string; span: Span }[];
}

export const nothingRendered: Rendered = { objects: [], problems: [], fieldsAt: () => [], objectsFrom: () => [] };

export function notRendered(problems: readonly Problem[]): Rendered {
  return { ...nothingRendered, problems };
}

/** For what is about a file or folder, not about a line of it. */
export function wholeOf(file: string): Location {
  return { file, text: '', anchor: { start: 0, end: 0 } };
}

/** The objects of a file that is applied as it is. */
export function asWritten(file: string, { text, manifests, unreadable }: ManifestFile): Rendered {
  const objects = manifests.map((manifest): RenderedObject => ({
    object: manifest.object,
    file,
    locate: (pointer) => ({ file, text, anchor: manifest.locate(pointer).anchor, manifest, pointer }),
  }));
  return {
    objects,
    problems: unreadable.map(({ message, span }) => ({ message, file, text, anchor: span })),
    objectsFrom: (asked) => (asked === file ? objects : []),
    fieldsAt(asked, offset) {
      if (asked !== file) return [];
      const index = lastAtOrBefore(manifests, offset, ({ span }) => span.start);
      const [rendered, place] = [objects[index], manifests[index]?.pointerAt(offset)];
      return rendered && place ? [{ rendered, ...place }] : [];
    },
  };
}

export function together(parts: readonly Rendered[]): Rendered {
  return {
    objects: parts.flatMap(({ objects }) => objects),
    problems: parts.flatMap(({ problems }) => problems),
    passedOver: parts.flatMap(({ passedOver = [] }) => passedOver),
    fieldsAt: (file, offset) => parts.flatMap((part) => part.fieldsAt(file, offset)),
    objectsFrom: (file) => parts.flatMap((part) => part.objectsFrom(file)),
    tracing: parts.find(({ tracing }) => tracing)?.tracing,
    secrets: parts.flatMap(({ secrets = [] }) => secrets),
    omissionOf: (id, formerFile) => parts.map((part) => part.omissionOf?.(id, formerFile)).find(Boolean),
  };
}

/** The last part of the declaring file's path, on any system. */
export function fileNameOf({ file }: RenderedObject): string {
  return file.split(/[\\/]/).at(-1) ?? file;
}
