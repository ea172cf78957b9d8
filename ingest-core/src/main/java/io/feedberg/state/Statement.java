package io.feedberg.state;

import io.feedberg.storage.sorted.EntryLayout;
import java.io.Serializable;

/**
 * That a delivery stated some columns of a row, whether or not that changed them. It keeps a
 * delivery of a lower rank from overwriting them after this one's file is gone.
 *
 * @param key a hash of the row's id
 * @param columns the ID of a {@linkplain FeedLog#columnSet set of columns}
 * @param updated in microseconds, where the feed ranks its records by that
 */
public record Statement(long key, int slot, int number, int columns, long updated)
    implements Serializable {
  public static final long UNDATED = Long.MIN_VALUE;

  static final EntryLayout<Statement> LAYOUT =
      new EntryLayout<>(
          "feedberg-statements-v1",
          2 * Long.BYTES + 3 * Integer.BYTES,
          (statement, out) ->
              out.putLong(statement.key)
                  .putInt(statement.slot)
                  .putInt(statement.number)
                  .putInt(statement.columns)
                  .putLong(statement.updated),
          in -> new Statement(in.getLong(), in.getInt(), in.getInt(), in.getInt(), in.getLong()));
}
