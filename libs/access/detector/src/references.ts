import { matching, type Scanner } from './scan.js';

/** Words for numbers that identify a thing and not a person. */
export const REFERENCE_NAMES = String.raw`\b(?:order|invoice|tracking|waybill|shipment|part|p/n|item|sku|ean|upc|isbn|imei|serial|model|batch|ticket|transaction|confirmation|booking|(?<!for (?:your )?)ref(?:erence)?|po|parcel|package|rma|catalog(?:ue)?|receipt|lot|mpn|voucher|coupon|asset|(?:case|claim|policy|contract)(?= ?(?:number|no\b|id|#)))(?![a-z])|[订运工货保]单|单号|快递|包裹|零件|物料|流水|发票(?:代码)?|型号|货号|料号|批[次号]|序列号|条码|商品编码|书号|(?:合同|资产|受理|产品|设备)编号|准考证|学号|工号`;

/** A phone in its usual form, a resident id or a main scheme's card is reported whatever it is called. */
const UNMISTAKABLE = /^(?:1[3-9]\d{9}|[45]\d{15}|62\d{14,17}|3[47]\d{13}|\d{6}(?:19|20)\d{9}[\dX])$/i;

export const isReference = (value: string): boolean =>
  /^[A-Z\d][A-Z\d-]{7,39}$/.test(value) &&
  !UNMISTAKABLE.test(value.replaceAll('-', '')) &&
  !/^(?:(?:1-)?\d{3}-\d{3}-\d{4}|0\d{2,3}-\d{7,8})$/.test(value);

/** What joins a reference's name to its number. A comma does not: after "thanks for your order," it is something else. */
const JOINT = String.raw`(?:[ _-]?(?:number|num|no\.?|id|code|tag))?(?: is)?[ :=#"'|>(编号码是为]{0,6}`;

/** Sets aside an order's or a part's number, so that it is not taken for whatever has the same shape. */
export const scanReferences: Scanner = matching(
  'REFERENCE',
  new RegExp(String.raw`(?:${REFERENCE_NAMES})${JOINT}([A-Z]{0,3}\d[A-Z\d-]{5,39})(?![\w@])`, 'gi'),
  isReference,
);

/** Sets hex dumps aside, because bytes that happen to have no letters would pass for a French phone number. */
export const scanHexDumps: Scanner = matching('REFERENCE', /\b(?:[\da-f]{2} ){9,32}[\da-f]{2}\b/gi, (row) =>
  /[a-f]/i.test(row),
);
