/** Finds and reads files: on a disk, in an object store or from a pipe. */
package io.feedberg.source.file;
