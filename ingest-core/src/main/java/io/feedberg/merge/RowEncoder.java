package io.feedberg.merge;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.feedberg.bytes.ByteWriter;
import io.feedberg.bytes.KeySet;
import io.feedberg.conform.DocumentSchema;
import io.feedberg.conform.Field;
import io.feedberg.conform.IsoTimes;
import io.feedberg.conform.Row;
import io.feedberg.conform.RowBlock;
import io.feedberg.parse.Enclosure;
import io.feedberg.parse.Entry;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes some of a document's rows as {@link EncodedRow} reads them, and their {@link RowKeys}. */
final class RowEncoder {
  /** What all of a document's rows share. */
  record Shared(
      FieldSlots slots,
      DocumentSchema.Kind kind,
      DocumentSchema.DateRole published,
      DocumentSchema.DateRole updated) {}

  final ByteWriter rows;
  final ByteWriter keys;

  private final Shared shared;
  private final boolean hasPosts;
  private final ContentHash hash = new ContentHash();

  private final IdentityHashMap<Field, FieldSlots.Slot> known = new IdentityHashMap<>();

  RowEncoder(Shared shared, int rows, int bytes) {
    this.shared = shared;
    hasPosts = shared.kind.isPosts();
    this.rows = new ByteWriter(bytes);
    keys = new ByteWriter(rows * RowKeys.WIDTH);
  }

  void add(Row row) {
    int start = rows.extend(EncodedRow.FIXED_BYTES);
    byte[] id = row.id().getBytes(UTF_8);
    rows.putVarint(id.length).put(id, 0, id.length);
    if (hasPosts) {
      putLook(row);
    }
    rows.putVarint(0).putText(row.position());
    rows.putVarint(row.categories().size());
    row.categories().forEach(rows::putText);
    rows.putVarint(row.enclosures().size());
    for (Enclosure enclosure : row.enclosures()) {
      rows.putText(enclosure.url())
          .putOptionalText(enclosure.type())
          .putOptionalText(enclosure.length() == null ? null : enclosure.length().toString());
    }
    hash.start(row.categories(), row.enclosures());
    rows.putVarint(row.cells().size());
    for (int i = 0; i < row.cells().size(); i++) {
      put(row.cells().get(i));
    }
    end(start, id, 0, id.length, IsoTimes.micros(row.published()), IsoTimes.micros(row.updated()));
    if (row.isDeleted()) {
      RowKeys.markLastAsDeletion(keys);
    }
  }

  private void putLook(Row post) {
    String link = null;
    String title = null;
    for (Row.Cell cell : post.cells()) {
      link = valueOf(cell, Entry.LINK, link);
      title = valueOf(cell, Entry.TITLE, title);
    }
    rows.putLong(
            RowIdentity.linkHash(
                link != null || post.enclosures().isEmpty()
                    ? link
                    : post.enclosures().get(0).url()))
        .putLong(RowIdentity.withoutQuery(link))
        .putLong(RowIdentity.titleHash(title));
  }

  private static @Nullable String valueOf(Row.Cell cell, String key, @Nullable String otherwise) {
    return cell.field().key().equals(key) && !cell.field().holdsTree() && !cell.values().isEmpty()
        ? cell.values().get(0)
        : otherwise;
  }

  private void put(Row.Cell cell) {
    FieldSlots.Slot slot = known.get(cell.field());
    if (slot == null) {
      slot = shared.slots.of(cell.field());
      known.put(cell.field(), slot);
    }
    List<String> values = cell.values();
    if (values.size() == 1) {
      byte[] text = values.get(0).getBytes(UTF_8);
      put(slot, text, 0, text.length);
    } else if (values.isEmpty()) {
      putEmpty(slot);
    } else {
      rows.putVarint(slot.number()).putVarint(values.size());
      values.forEach(rows::putText);
      if (slot.hashesValues()) {
        hash.addValues(slot.nameHash(), values);
      }
    }
    if (cell.layout() != null && cell.field().hashed() && !slot.hashesValues()) {
      hash.add(ContentHash.ofCell(cell.field().name(), cell.layout()));
    }
  }

  private void put(FieldSlots.Slot slot, byte[] text, int start, int length) {
    rows.putVarint(slot.number()).putByte(1).putVarint(length).put(text, start, length);
    if (slot.hashesValues()) {
      hash.addValue(slot.nameHash(), text, start, length);
    }
  }

  private void putEmpty(FieldSlots.Slot slot) {
    rows.putVarint(slot.number()).putVarint(0);
    if (slot.hashesValues()) {
      hash.add(slot.whenEmpty());
    }
  }

  /** Returns where each row starts, and where the last ends. */
  int[] add(RowBlock block) {
    FieldSlots.Slot[] slots =
        block.fields().stream().map(shared.slots::of).toArray(FieldSlots.Slot[]::new);
    int[] starts = new int[block.rows() + 1];
    for (int row = 0; row < block.rows(); row++) {
      add(block, row, slots);
      starts[row + 1] = rows.size();
    }
    return starts;
  }

  private void add(RowBlock block, int row, FieldSlots.Slot[] slots) {
    byte[] text = block.text().array();
    int[] bounds = block.bounds();
    int at = block.first(row);
    int id = bounds[at];
    int idLength = bounds[at + 1] - id;
    int start = rows.extend(EncodedRow.FIXED_BYTES);
    rows.putVarint(idLength).put(text, id, idLength).putVarint(block.number(row));
    rows.putByte(0).putByte(0).putVarint(slots.length);
    hash.start();
    for (FieldSlots.Slot slot : slots) {
      at += 2;
      if (bounds[at] == bounds[at + 1]) {
        putEmpty(slot);
      } else {
        put(slot, text, bounds[at], bounds[at + 1] - bounds[at]);
      }
    }
    end(start, text, id, idLength, block.published(row), block.updated(row));
  }

  private void end(int start, byte[] id, int idStart, int idLength, long published, long updated) {
    hash.addIdAndDates(
        id,
        idStart,
        hasPosts ? 0 : idLength,
        shared.published == DocumentSchema.DateRole.HASHED ? published : IsoTimes.NONE,
        shared.updated == DocumentSchema.DateRole.HASHED ? updated : IsoTimes.NONE);
    EncodedRow.putFixed(rows.array(), start, hash, published, updated);
    long idHash = KeySet.hash(id, idStart, idLength);
    RowKeys.put(
        keys,
        idHash,
        hasPosts ? 0 : RowIdentity.familyHash(id, idStart, idLength, idHash),
        hash.low(),
        published,
        updated,
        rows.size() - start);
  }
}
