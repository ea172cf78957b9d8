package io.feedberg.merge;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.feedberg.bytes.ByteReader;
import io.feedberg.bytes.LittleEndian;
import io.feedberg.conform.IsoTimes;
import io.feedberg.conform.Row;
import io.feedberg.parse.CellBlock;
import io.feedberg.parse.Enclosure;
import java.time.Instant;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A row as it waits to be merged. In order: its hash, {@code published} and {@code updated}; its
 * id; for a post, the hashes of its link and title; its row number, or 0 and another position; its
 * categories and enclosures; and its cells, each a field's slot and a list of texts.
 */
final class EncodedRow {
  static final int FIXED_BYTES = 4 * Long.BYTES;
  static final int HASH_HIGH = 0;
  static final int HASH_LOW = Long.BYTES;
  static final int PUBLISHED = 2 * Long.BYTES;
  static final int UPDATED = 3 * Long.BYTES;

  private static final int LOOK_BYTES = 3 * Long.BYTES;
  private static final int USUAL_HEAD_BYTES = 192;

  private EncodedRow() {}

  static void putFixed(byte[] row, int start, ContentHash hash, long published, long updated) {
    LittleEndian.putLong(row, start + HASH_HIGH, hash.high());
    LittleEndian.putLong(row, start + HASH_LOW, hash.low());
    LittleEndian.putLong(row, start + PUBLISHED, published);
    LittleEndian.putLong(row, start + UPDATED, updated);
  }

  /** It reads little more than it needs of a long row. */
  static RowIdentity identity(Spool.Extent row, SourceDocument document) {
    ByteReader in = new ByteReader(row.first(USUAL_HEAD_BYTES));
    int head = in.seek(FIXED_BYTES).getCount() + in.position() + LOOK_BYTES;
    in = head <= USUAL_HEAD_BYTES ? in.seek(0) : new ByteReader(row.first(head));
    Digest hash = new Digest(in.getLong(), in.getLong());
    Instant published = IsoTimes.instant(in.getLong());
    Instant updated = IsoTimes.instant(in.getLong());
    String id = in.getText();
    long link = document.hasPosts() ? in.getLong() : 0;
    long withoutQuery = document.hasPosts() ? in.getLong() : 0;
    long title = document.hasPosts() ? in.getLong() : 0;
    Instant date = published != null ? published : updated;
    return new RowIdentity(
        id,
        hash,
        link,
        title,
        RowIdentity.apartFromQuery(hash, withoutQuery, date),
        date,
        updated,
        document.fetched());
  }

  static Row decode(Version version) {
    ByteReader in = new ByteReader(version.body().bytes());
    Instant published = IsoTimes.instant(in.seek(PUBLISHED).getLong());
    in.skip(in.seek(FIXED_BYTES).getCount() + (version.document().hasPosts() ? LOOK_BYTES : 0));
    long number = in.getVarint();
    String position = number == 0 ? in.getText() : CellBlock.position(number);
    List<String> categories = new Texts(in);
    List<Enclosure> enclosures = new ArrayList<>();
    for (int left = in.getCount(); left > 0; left--) {
      String url = in.getText();
      String type = in.getOptionalText();
      String length = in.getOptionalText();
      enclosures.add(new Enclosure(url, type, length == null ? null : Long.valueOf(length)));
    }
    Row.Cell[] cells = new Row.Cell[in.getCount()];
    for (int i = 0; i < cells.length; i++) {
      cells[i] = new Row.Cell(version.document().fields().get(in.getCount()), new Texts(in));
    }
    return new Row(
        version.identity().id(),
        position,
        published,
        version.identity().updated(),
        categories,
        enclosures,
        Arrays.asList(cells),
        version.isDeletion());
  }

  /** Moves on from the end of a record's id to the number of its cells. A record has no lists. */
  static void skipToCells(ByteReader in) {
    if (in.getVarint() == 0) {
      in.skip(in.getCount());
    }
    in.skip(2);
  }

  /** Texts that are decoded only when they are asked for. */
  static final class Texts extends AbstractList<String> {
    private final byte[] bytes;

    /** The start and the length of each. */
    private final int[] extents;

    private Texts(ByteReader in) {
      bytes = in.array();
      extents = new int[2 * in.getCount()];
      for (int i = 0; i < extents.length; i += 2) {
        extents[i + 1] = in.getCount();
        extents[i] = in.skip(extents[i + 1]);
      }
    }

    byte[] utf8(int index) {
      return Arrays.copyOfRange(
          bytes, extents[2 * index], extents[2 * index] + extents[2 * index + 1]);
    }

    @Override
    public String get(int index) {
      return new String(bytes, extents[2 * index], extents[2 * index + 1], UTF_8);
    }

    @Override
    public int size() {
      return extents.length / 2;
    }
  }
}
