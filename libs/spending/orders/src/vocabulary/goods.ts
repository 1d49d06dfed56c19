import { words } from '#core/amounts';
import type { Vocabulary } from './roles.js';

function withPlurals(line: string): string {
  return words(line)
    .flatMap((word) => [word, `${word}s`, `${word}es`, word.replace(/y$/, 'ies')])
    .map((word) => word.replaceAll(' ', '_'))
    .join(' ');
}

const ENGLISH_GOODS = `usual regular order same_again item coffee latte mocha cappuccino cappucino espresso americano
  macchiato cortado flat_white cold_brew brew frappe frappuccino steamer chai matcha tea boba earl_grey rooibos
  hot_chocolate cocoa smoothie shake milkshake juice lemonade soda coke water beer wine drink decaf drip pour_over
  milk slush food meal breakfast brunch lunch dinner supper snack dessert takeout takeaway combo pizza pepperoni
  margherita burger cheeseburger fries chip wing nugget chicken sandwich sub wrap burrito taco quesadilla nacho bowl
  salad soup sushi roll ramen pho noodle pad_thai curry korma masala biryani naan rice dumpling kebab falafel shawarma
  gyro pasta lasagna steak rib fish poke thai chinese indian mexican bagel croissant muffin donut doughnut cookie
  brownie cake cupcake pastry pie toast pancake waffle ice_cream chocolate candy grocery egg bread butter cheese
  yogurt cereal fruit banana apple bean pod oil flour ride cab taxi car uberx ticket seat fare flight train hotel room
  parking pass trip bill invoice rent fine fee charge tab balance_due tuition premium mortgage deposit electricity
  data top-up credit minute_pack medicine med prescription refill pill tablet vitamin ibuprofen advil tylenol
  paracetamol aspirin claritin zyrtec benadryl nyquil dayquil antihistamine painkiller syrup drop spray bandage
  band-aid plaster thermometer inhaler mask test_kit sunscreen lotion cream shampoo conditioner soap toothpaste
  toothbrush floss deodorant razor blade tampon pad diaper nappy wipe formula tissue toilet_paper toilet_roll loo_roll
  paper_towel towel detergent bin_bag trash_bag sponge litter kibble filter paper ink cartridge pen notebook book
  paperback hardcover hardback ebook audiobook album movie film episode season rental game toy lego puzzle flower
  bouquet gift gift_card present candle charger cable adapter battery bulb lightbulb lamp headphone earbud airpod
  speaker keyboard mouse monitor laptop phone case stand protector kindle kettle blender fan heater mug bottle pan
  knife pillow blanket sheet mat chair desk backpack umbrella shirt t-shirt jacket coat hoodie jeans dress sock shoe
  sneaker trainer boot hat glove pack bhuna tikka vindaloo platter plate cheesesteak scone biscuit bun hotdog hot_dog
  melatonin gummy cetirizine motrin capsule lozenge copay statement uberxl xl fryer vacuum boba_tea refresher tonic
  oolong treat add_on add-on patch chippy_tea bibimbap empanada katsu teriyaki top_up voucher jumper sweater dashpass
  sneakers slipper robe liner tub lead balm tube bar beanie scarf cap belt short legging skirt bra pajama pyjama
  swimsuit sandal vest cardigan blazer tie bracelet necklace earring ring purse handbag suitcase luggage sunglass
  glass lens solution perfume lipstick mascara serum moisturizer moisturiser cleanser sanitizer sanitiser gel wax comb
  brush dryer straightener trimmer shaver mouthwash swab bleach cleaner softener freshener mop broom bucket bin hanger
  hook rack shelf curtain rug duvet mattress pillowcase cushion mirror clock frame vase plant pot seed soil hose
  toaster microwave grinder mixer skillet wok tray jar container flask tumbler thermos spatula peeler opener foil tape
  glue stapler marker pencil crayon envelope stamp folder printer toner router webcam microphone camera tripod
  controller console tv remote dongle hub drive ssd cord earphone headset ipad strap holder mount torch flashlight
  drill screwdriver hammer lock tire tyre helmet bike scooter tent dumbbell ball racket goggle leash collar chew doll
  plush stroller pacifier novel textbook cookbook planner antacid tum laxative ointment gauze sling probiotic
  supplement zinc iron magnesium insulin antibiotic decongestant sudafed mucinex pepto imodium lemsip calpol nurofen
  strepsil omelette omelet benedict porridge oatmeal granola parfait crepe pretzel popcorn crisp cracker nut avocado
  berry strawberry blueberry grape orange mango potato carrot salmon tuna shrimp prawn beef pork lamb turkey sausage
  ham meatball panini baguette hoagie melt slider tender fajita enchilada chimichanga tamale risotto gnocchi spaghetti
  carbonara ravioli calzone chow_mein lo_mein fried_rice udon bento bao dim_sum banh_mi gyoza tempura hummus samosa
  jalfrezi madras rogan_josh full_english fry-up roast bbq brisket chowder stew cheesecake tart gelato sundae froyo
  acai mochi churro kombucha seltzer cider sprite pepsi nitro frap lungo affogato cortadito lyft pad_see_ew`;

const CHINESE_GOODS = `外卖 订单 商品 老样子 老规矩 同款 咖啡 拿铁 美式 摩卡 卡布奇诺 澳白 馥芮白 冷萃 生椰 厚乳
  瑞纳冰 茶 奶茶 果茶 奶绿 奶 牛奶 酸奶 豆浆 果汁 汁 可乐 雪碧 汽水 饮料 水 酒 啤酒 杨枝甘露 波波 莓莓 桃桃 喝的 吃的
  饭 早饭 午饭 晚饭 餐 早餐 午餐 晚餐 夜宵 宵夜 套餐 便当 面 粉 米线 线 粥 汤 菜 肉 鸡 鸭 鹅 鱼 虾 蟹 蛙 排 排骨 翅 腿
  蛋 饼 包子 馒头 馍 饺 饺子 馄饨 抄手 云吞 烧麦 生煎 小笼包 油条 煲 锅 火锅 烫 麻辣烫 冒菜 拌 烧烤 烤串 炸串 卤味
  凉皮 豆腐 果子 汉堡 堡 披萨 比萨 薯条 三明治 寿司 沙拉 轻食 咖喱 全家桶 蛋糕 面包 甜品 蛋挞 冰淇淋 雪糕 零食 饼干
  巧克力 坚果 薯片 水果 果 瓜 莓 桃 橙 橘 梨 蕉 葡萄 提 柠檬 榴莲 荔枝 车厘子 米 大米 油 奶粉 车 快车 专车 出租 出租车
  顺风车 代驾 票 房 车费 车钱 费 话费 欠费 账单 房租 租金 定金 尾款 押金 差价 罚款 保险 流量 宽带 药 布洛芬 感冒灵
  氯雷他定 蒙脱石散 胶囊 颗粒 冲剂 口服液 糖浆 含片 膏 贴 喷雾 滴眼液 维生素 钙片 口罩 棉签 碘伏 酒精 体温计 温度计
  试纸 纸 纸巾 湿巾 巾 尿不湿 纸尿裤 洗衣液 洗发水 沐浴露 洗面奶 洗洁精 液 牙膏 牙刷 面膜 霜 口红 防晒 垃圾袋 猫粮
  狗粮 猫砂 电池 灯泡 台灯 插线板 插排 充电宝 充电器 充电线 数据线 耳机 鼠标 键盘 手机 壳 膜 支架 电脑 音箱 风扇
  吹风机 水杯 保温杯 壶 伞 枕头 被子 垫 书 笔 本子 玩具 花 鲜花 礼物 衣服 衣 裤 裤子 裙 鞋 袜子 外套 专辑 电影 剧 课
  的话费 电话费 眼药水 镜 血压计 仪 器 机 桌 椅 柜 架 箱 盒 袋 杯子 可颂 贝果 饭团 串 煎饼 甘露 冰沙 柠檬水 椰 芒芒
  芝芝 粽 卷 丸 水饺 日包 月租 挂耳 豆 行程 牛 羊 肥牛 肠 爪 脖 翅根 皮 糕 酥 羹 盖浇 小炒 炒 串串 螺蛳粉 鸡公煲 芋泥
  抹茶 乌龙 红茶 绿茶 茉莉 绿妍 青提 冰萃 dirty 打车钱 饭钱 药钱 拼盘 盒饭 膏药 正气水 跑鞋 收纳箱 药片 肉片 鱼片 肉丝
  鸡丁 土豆丝 花露水 维c 下午茶 差头 卫衣 桶 煎饼果子 汉堡王 单人餐 双人餐 乳 牛乳 消食片 拖鞋 行李箱 枕 车子 移动硬盘
  移动电源 平板 显示器 灯 帽 拖 珠 肉饼 纱布 胶带 绷带 暖宝宝 创可贴 退热贴 眼罩 护理液 润喉糖 清凉油 风油精 板蓝根
  藿香 蚊香 驱蚊液 凝珠 消毒液 洁厕灵 香皂 肥皂 护发素 护手霜 精华 粉底 香水 唇膏 剃须刀 梳子 毛巾 浴巾 卫生巾 衣架
  拖把 扫把 抹布 保鲜膜 保鲜袋 挂钩 窗帘 床单 四件套 被套 毯 毯子 席 凳 凳子 筐 篮 盆 刀 铲 碗筷 盘子 锁 泵 胶 尺 册
  练习册 文具 书包 背包 钱包 手表 手环 项链 耳环 围巾 手套 帽子 袜 衫 袄 服 靴 恤 路由器 遥控器 加湿器 打印机 硬盘
  优盘 u盘 内存卡 摄像头 插头 插座 转接头 钢化膜 手柄 积木 拼图 绘本 罐头 冻干 猫条 粮 豆花 豆腐脑 凉面 凉粉 肠粉 河粉
  年糕 汤圆 锅贴 烧卖 夹馍 烧饼 灌饼 手抓饼 鸡排 牛排 鸡块 炸鸡 烤鸭 烤鱼 烤肉 小龙虾 生蚝 花甲 毛豆 鸭脖 凤爪 辣条
  瓜子 麦片 燕麦 吐司 泡芙 司康 麻薯 布朗尼 双皮奶 烧仙草 冰粉 绿豆汤 酸梅汤 椰汁 苏打水 气泡水 红牛 咖啡豆 茶叶 鸡蛋
  酱油 白菜 番茄 土豆 玉米 芒果 柚 柚子 枣 菠萝 椅子 桌子`;

/** Things that are bought. A verb with other senses, such as "get" or 来, orders only these. */
export const GOODS: Vocabulary = {
  goods: `${withPlurals(ENGLISH_GOODS)} ${CHINESE_GOODS}`,
  subscription: `${withPlurals('subscription membership plan')} premium prime vip svip 会员 月卡 季卡 年卡 周卡 包月
    包年 黑胶 流量包 加油包 套餐 超前点播 个月卡 个年卡 个季卡 连续包月`,
};
