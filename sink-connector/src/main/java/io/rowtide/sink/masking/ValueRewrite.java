package io.rowtide.sink.masking;

import io.rowtide.core.envelope.MaskHeader;
import io.rowtide.sink.ledger.HiddenColumn;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What one cell of a hidden column is to become. No value is masked twice: the row's {@code _seq}
 * tells an old value where it can, and the value's form tells the rest.
 *
 * @param mask null if old values are to be erased
 */
record ValueRewrite(HiddenColumn column, @Nullable UnaryOperator<String> mask, boolean inKey) {

  /** Takes whether the row is marked deleted, which changed its {@code _seq} and not its cells. */
  @Nullable String apply(String value, long seq, boolean deleted) {
    String label = column.label();
    if (column.isExcluded() || label.equals("null")) {
      return null;
    }
    boolean old = column.exact() && seq < column.since();
    boolean mayBeOld =
        column.exact()
            && !inKey
            && deleted
            && seq >= column.since()
            && (column.until() == 0 || seq <= column.until());
    if (!MaskedValues.givesText(label)) {
      return old || mayBeOld ? null : value;
    }
    boolean looksMasked = MaskedValues.couldGive(label, value);
    if (looksMasked && (!old || column.earlier().equals(label))) {
      // A clear token can have the form of a hash.
      return mayBeOld && MaskedValues.isHash(label) ? null : value;
    }
    boolean wasMasked =
        column.earlier().startsWith(MaskHeader.DERIVED)
            || MaskedValues.couldGive(column.earlier(), value);
    return mask == null || (wasMasked && !label.startsWith("fixed:")) ? null : mask.apply(value);
  }
}
