package io.feedberg.merge;

import io.feedberg.conform.DocumentSchema;
import io.feedberg.conform.Field;
import io.feedberg.conform.Row;
import io.feedberg.parse.Enclosure;
import io.feedberg.parse.Entry;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Encodes one document's rows as a small head, which the merge decides on, and a body that it reads
 * only to write the row. The entry's hash is taken over the same bytes, so they are part of the
 * stored format: if they changed, every stored entry would count as edited once.
 */
final class RowCodec {
  private record Slot(int position, long nameHash) {}

  private final IdentityHashMap<Field, Slot> slots = new IdentityHashMap<>();
  private final List<Field> fields = new ArrayList<>();

  /** The fields that the bodies refer to. */
  List<Field> fields() {
    return List.copyOf(fields);
  }

  void encode(Row row, Bytes heads, Bytes bodies) {
    int start = bodies.size();
    bodies.putText(row.position()).putTime(row.published());
    int listsStart = bodies.size();
    bodies.putTexts(row.categories()).putInt(row.enclosures().size());
    for (Enclosure enclosure : row.enclosures()) {
      bodies
          .putText(enclosure.url())
          .putText(enclosure.type())
          .putText(enclosure.length() == null ? null : enclosure.length().toString());
    }
    Digest hash = bodies.digestFrom(listsStart);
    String link = null;
    String title = null;
    bodies.putInt(row.cells().size());
    for (Row.Cell cell : row.cells()) {
      Slot slot = slotOf(cell.field());
      int cellStart = bodies.putInt(slot.position).size();
      bodies.putLong(slot.nameHash).putTexts(cell.values());
      if (cell.field().hashed() && cell.field().placement() != Field.Placement.NESTED) {
        hash = hash.plus(bodies.digestFrom(cellStart));
      } else if (cell.field().hashed() && cell.layout() != null) {
        hash = hash.plus(cellHash(cell.field().name(), cell.layout()));
      }
      link = valueOf(cell, Entry.LINK, link);
      title = valueOf(cell, Entry.TITLE, title);
    }
    heads
        .putText(row.id())
        .putLong(hash.high())
        .putLong(hash.low())
        .putLong(
            RowIdentity.linkHash(
                link != null || row.enclosures().isEmpty() ? link : row.enclosures().get(0).url()))
        .putLong(RowIdentity.withoutQuery(link))
        .putLong(RowIdentity.titleHash(title));
    heads
        .putTime(row.published())
        .putTime(row.updated())
        .putInt(row.isDeleted() ? 1 : 0)
        .putInt(bodies.size() - start);
  }

  /** What a field with one value adds to an entry's hash. */
  static Digest cellHash(String name, String value) {
    return new Bytes(value.length())
        .putLong(Digest.of(name).low())
        .putTexts(List.of(value))
        .digestFrom(0);
  }

  private Slot slotOf(Field field) {
    Slot slot = slots.get(field);
    if (slot == null) {
      slot = new Slot(fields.size(), Digest.of(field.name()).low());
      slots.put(field, slot);
      fields.add(field);
    }
    return slot;
  }

  private static @Nullable String valueOf(Row.Cell cell, String key, @Nullable String otherwise) {
    return cell.field().key().equals(key) && !cell.field().holdsTree() && !cell.values().isEmpty()
        ? cell.values().get(0)
        : otherwise;
  }

  /** Reads a head, up to whether it is a deletion, and the length of its body. */
  static RowIdentity identity(ByteBuffer head, SourceDocument document) {
    String id = Bytes.text(head);
    Digest hash = new Digest(head.getLong(), head.getLong());
    long link = head.getLong();
    long withoutQuery = head.getLong();
    long title = head.getLong();
    Instant published = Bytes.time(head);
    Instant updated = Bytes.time(head);
    // What else counts is known only once the document's shape is.
    String rest =
        (document.hasPosts() ? "" : id)
            + hashed(published, document.schema().published())
            + hashed(updated, document.schema().updated());
    Digest whole = hash.plus(Digest.of(rest));
    Instant date = published != null ? published : updated;
    return new RowIdentity(
        id,
        whole,
        link,
        title,
        RowIdentity.apartFromQuery(whole, withoutQuery, date),
        date,
        updated,
        document.fetched());
  }

  private static String hashed(@Nullable Instant time, DocumentSchema.DateRole role) {
    return time == null || role != DocumentSchema.DateRole.HASHED ? " " : " " + Bytes.micros(time);
  }

  static Row decode(Version version) {
    ByteBuffer body = ByteBuffer.wrap(version.body().bytes());
    String position = Bytes.text(body);
    Instant published = Bytes.time(body);
    List<String> categories = Bytes.texts(body);
    List<Enclosure> enclosures = new ArrayList<>();
    for (int left = body.getInt(); left > 0; left--) {
      String url = Bytes.text(body);
      String type = Bytes.optionalText(body);
      String length = Bytes.optionalText(body);
      enclosures.add(new Enclosure(url, type, length == null ? null : Long.valueOf(length)));
    }
    Row.Cell[] cells = new Row.Cell[body.getInt()];
    for (int i = 0; i < cells.length; i++) {
      Field field = version.document().fields().get(body.getInt());
      cells[i] = new Row.Cell(field, Bytes.texts(body.position(body.position() + Long.BYTES)));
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
}
