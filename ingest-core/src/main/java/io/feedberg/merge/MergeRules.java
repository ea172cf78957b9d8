package io.feedberg.merge;

import io.feedberg.table.Columns;
import java.io.Serializable;
import java.util.Map;
import java.util.Objects;

/**
 * All that an engine needs to merge a batch into one version of the table.
 *
 * @param feeds those that take part
 */
public record MergeRules(
    Columns columns, String runId, boolean dryRun, Map<String, FeedRules> feeds)
    implements Serializable {
  public boolean admits(SourceDocument document) {
    FeedRules rules = feeds.get(document.feed());
    return rules != null && rules.admits(document);
  }

  public boolean logsChanges(String feed) {
    return of(feed).changes().logged();
  }

  public FeedRules of(String feed) {
    return Objects.requireNonNull(feeds.get(feed));
  }
}
