package io.feedberg.poll;

import io.feedberg.conform.Conformed;
import io.feedberg.parse.Document;
import io.feedberg.source.Download;
import java.time.Instant;

/**
 * A document whose entries the sink has, from it or from a page that it repeats. Its bytes may be
 * gone by now.
 */
record Page(
    Download download,
    Document.Links links,
    Conformed conformed,
    PageFingerprint shown,
    Instant fetched)
    implements DocumentLoader.Result {

  boolean holdsPosts() {
    return conformed.schema().kind().isPosts();
  }
}
